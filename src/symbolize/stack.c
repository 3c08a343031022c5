#include "src/symbolize/stack.h"

#include <stdlib.h>

/* A direct-mapped cache in front of the mapping and symbol look-ups. Its key holds the version of
 * the address space, so a changed mapping needs no flush. */
enum { CACHE_BITS = 16 };

struct cached_address {
    uint64_t address;
    uint32_t space; /* The version, doubled, plus 1 for a return address. */
    location_id location;
};

void stack_init(struct stack *stack, struct processes *processes, struct resolver *resolver)
{
    *stack = (struct stack){.processes = processes, .resolver = resolver};
    stack->cache = alloc_zeroed((size_t)1 << CACHE_BITS, sizeof *stack->cache);
}

void stack_free(struct stack *stack)
{
    free(stack->frames.items);
    free(stack->cache);
}

static location_id locate_uncached(struct stack *stack, struct cached_address *slot,
                                   struct cached_address key, enum cpu_mode mode)
{
    bool is_return = key.space % 2, shared = true;
    uint64_t address = key.address - is_return;
    const struct mapping *mapping = NULL;
    if (mode == MODE_USER) {
        mapping = maps_find(stack->user_maps, address);
    } else if (mode == MODE_KERNEL &&
               !(mapping = processes_find_in_kernel(stack->processes, address))) {
        /* Hand-written files put kernel mappings under an ordinary pid. */
        mapping = maps_find(stack->user_maps, address);
        mapping = mapping && mapping->kernel ? mapping : NULL;
        shared = false;
    }
    key.location =
        resolver_locate(stack->resolver, mapping, stack->process->pid, key.address, is_return);
    /* An address with no mapping may get one without the version changing. */
    if ((mapping && shared) || !stack->resolver->input_has_mappings)
        *slot = key;
    return key.location;
}

static inline void push_address(struct stack *stack, uint64_t address, enum cpu_mode mode,
                                bool is_return)
{
    if (mode == MODE_UNKNOWN)
        mode = maps_find(stack->user_maps, address - is_return) ? MODE_USER : MODE_KERNEL;
    uint32_t version =
        mode == MODE_USER ? stack->user_maps->version : processes_kernel_version(stack->processes);
    struct cached_address key = {address, (mode == MODE_FOREIGN ? 0 : version * 2) + is_return, 0};
    struct cached_address *slot =
        &stack->cache[(address + ((uint64_t)key.space << 20)) * 0x9e3779b97f4a7c15U >>
                      (64 - CACHE_BITS)];
    location_id location = slot->location;
    if (slot->address != address || slot->space != key.space || !location)
        location = locate_uncached(stack, slot, key, mode);

    const struct location *locations = stack->resolver->locations.items;
    for (; location; location = locations[location].caller)
        ARRAY_PUSH(stack->frames, locations[location].frame);
    stack->addresses++;
}

static enum cpu_mode marker_mode(uint64_t marker)
{
    if (marker == CHAIN_KERNEL)
        return MODE_KERNEL;
    return marker == CHAIN_USER || marker == CHAIN_DEFERRED ? MODE_USER : MODE_FOREIGN;
}

/* Picks the program that the user frames starting at `address` belong to, while an exec is under
 * way. */
static void choose_user_maps(struct stack *stack, uint64_t address, enum cpu_mode sample_mode)
{
    struct process *process = stack->process;
    if (sample_mode == MODE_USER)
        process->maps_before_exec.root = NULL;
    else if (!maps_find(&process->maps, address) && maps_find(&process->maps_before_exec, address))
        stack->user_maps = &process->maps_before_exec;
}

static void read_perf_chain(struct stack *stack, const struct sample_record *sample)
{
    enum cpu_mode mode = sample->mode;
    bool is_return = false;
    for (size_t i = 0; i < sample->chain.count; i++) {
        uint64_t entry = sample->chain.entries[i];
        if (entry == CHAIN_DEFERRED && i + 1 < sample->chain.count) {
            stack->deferred = true;
            stack->cookie = sample->chain.entries[i + 1];
            return;
        }
        if (entry >= CHAIN_FIRST_MARKER &&
            (!is_return || mode != MODE_USER || entry == CHAIN_USER)) {
            mode = marker_mode(entry);
            is_return = false; /* What follows a marker is the interrupted instruction. */
            continue;
        }
        /* With precise events, the sampled address is a better leaf than the chain's first. */
        if (!stack->addresses && sample->has_ip &&
            (mode == sample->mode || sample->mode == MODE_UNKNOWN))
            entry = sample->ip;
        if (!is_return && mode == MODE_USER && stack->process->maps_before_exec.root)
            choose_user_maps(stack, entry, sample->mode);
        push_address(stack, entry, mode, is_return && entry);
        is_return = true;
    }
}

static void read_simpleperf_chain(struct stack *stack, const struct sample_record *sample)
{
    enum cpu_mode mode = sample->mode;
    bool first = true, seen_user = mode == MODE_USER;
    if (seen_user)
        choose_user_maps(stack, sample->ip, mode);
    push_address(stack, sample->ip, mode, false);
    for (size_t i = 0; i < sample->chain.count; i++) {
        uint64_t entry = sample->chain.entries[i];
        /* Erased entries are overwritten with a marker, so only the change to user space counts. */
        if (entry == CHAIN_USER)
            mode = MODE_USER;
        if (entry >= CHAIN_FIRST_MARKER)
            continue;
        if (mode == MODE_USER && !seen_user)
            choose_user_maps(stack, entry, sample->mode);
        seen_user = mode == MODE_USER;
        if (!first || entry != sample->ip)
            push_address(stack, entry, mode, false);
        first = false;
    }
}

static void begin(struct stack *stack, struct process *process)
{
    stack->frames.count = stack->addresses = 0;
    stack->deferred = false;
    stack->process = process;
    stack->user_maps = &process->maps;
}

void stack_read_sample(struct stack *stack, struct process *process,
                       const struct sample_record *sample)
{
    begin(stack, process);
    if (stack->simpleperf && sample->has_ip)
        read_simpleperf_chain(stack, sample);
    else
        read_perf_chain(stack, sample);
    if (!stack->addresses && sample->has_ip)
        push_address(stack, sample->ip, sample->mode, false);
}

void stack_read_deferred(struct stack *stack, struct process *process, struct chain chain)
{
    begin(stack, process);
    read_perf_chain(stack, &(struct sample_record){.mode = MODE_USER, .chain = chain});
}
