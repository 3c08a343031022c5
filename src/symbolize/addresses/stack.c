#include "src/symbolize/addresses/stack.h"

#include <stdlib.h>

#include "aggregate/names/languages.h"

/* A direct-mapped cache in front of the mapping and symbol look-ups. Its key holds the version of
 * the address space, so a changed mapping needs no flush. */
enum { CACHE_BITS = 18 };

struct cached_address {
    uint64_t address;
    uint32_t space_and_role; /* See cache_key(). */
    chain_id chain;
};

/* `version` is that of the address space. */
static inline struct cached_address cache_key(uint64_t address, uint32_t version,
                                              enum address_role role)
{
    return (struct cached_address){address, version * ADDRESS_ROLES + role, 0};
}

struct known_caller {
    uint64_t address;
    size_t frames_end; /* The number of frames for this address and all its callers. */
};

void stack_init(struct stack *stack, struct processes *processes, struct resolver *resolver)
{
    *stack = (struct stack){.processes = processes,
                            .resolver = resolver,
                            .unwinder.resolver = resolver,
                            .late_names.resolver = resolver};
}

void stack_finish(struct stack *stack)
{
    late_names_finish(&stack->late_names);
    unwinder_finish(&stack->unwinder);
    collector_note_truncated(stack->resolver->context.collector, stack->at_depth_limit,
                             AT_DEPTH_LIMIT);
    free(stack->frames.items);
    free(stack->postponed.items);
    free(stack->cache);
    for (size_t i = 0; i < KNOWN_THREADS; i++) {
        free(stack->known_callers[i].callers.items);
        free(stack->known_callers[i].frames.items);
    }
}

/* Each sets `*cacheable` if the answer holds until the address space's version changes. That is not
 * so for an address with no mapping, which may get one under the same version. */
static chain_id locate_in_process(struct stack *stack, uint64_t address, enum address_role role,
                                  bool *cacheable)
{
    uint64_t inside = address - (role == ADDRESS_RETURN);
    const struct mapping *mapping = maps_find(stack->user_maps, inside);
    *cacheable = mapping != NULL;
    if (mapping && mapping->binary->kind != BINARY_ANONYMOUS)
        return resolver_locate(stack->resolver, mapping, address, role);

    const struct mapping *injected = maps_find(&stack->process->injected, inside);
    if (injected)
        return resolver_locate(stack->resolver, injected, address, role);
    struct jit_code *code = processes_jit_code(stack->processes, stack->process);
    if (mapping && stack->resolver->context.live)
        return late_names_defer(&stack->late_names, mapping, code, address, role);
    chain_id found = resolver_locate_compiled(stack->resolver, mapping, code, inside);
    *cacheable &= found || !jit_code_is_growing(code);
    return found ? found : resolver_locate(stack->resolver, mapping, address, role);
}

static chain_id locate_in_kernel(struct stack *stack, uint64_t address, enum address_role role,
                                 bool *cacheable)
{
    uint64_t inside = address - (role == ADDRESS_RETURN);
    const struct mapping *mapping = processes_find_in_kernel(stack->processes, inside);
    if (!mapping)
        mapping = resolver_kernel_beyond_mapping(stack->resolver, inside);
    *cacheable = mapping != NULL;
    /* Hand-written files put kernel mappings under an ordinary pid. */
    if (!mapping && (mapping = maps_find(stack->user_maps, inside)) && !mapping->kernel)
        mapping = NULL;
    return resolver_locate(stack->resolver, mapping, address, role);
}

static chain_id locate_uncached(struct stack *stack, struct cached_address *slot,
                                struct cached_address key, enum cpu_mode mode)
{
    enum address_role role = key.space_and_role % ADDRESS_ROLES;
    bool cacheable = true;
    if (mode == MODE_USER)
        key.chain = locate_in_process(stack, key.address, role, &cacheable);
    else if (mode == MODE_KERNEL)
        key.chain = locate_in_kernel(stack, key.address, role, &cacheable);
    else
        key.chain = resolver_locate(stack->resolver, NULL, key.address, role);
    if (cacheable || !stack->resolver->input_has_mappings)
        *slot = key;
    return key.chain;
}

static inline struct cached_address *slot_for(const struct stack *stack, struct cached_address key)
{
    return &stack->cache[(key.address + ((uint64_t)key.space_and_role << 20)) *
                             0x9e3779b97f4a7c15U >>
                         (64 - CACHE_BITS)];
}

static inline bool holds(const struct cached_address *slot, struct cached_address key)
{
    return slot->address == key.address && slot->space_and_role == key.space_and_role &&
           slot->chain;
}

static inline void push_address(struct stack *stack, uint64_t address, enum cpu_mode mode,
                                bool is_return)
{
    enum address_role role = is_return ? ADDRESS_RETURN : ADDRESS_EXACT;
    if (mode == MODE_UNKNOWN)
        mode = maps_find(stack->user_maps, address - is_return) ? MODE_USER : MODE_KERNEL;
    uint32_t version =
        mode == MODE_USER ? stack->user_maps->version : processes_kernel_version(stack->processes);
    struct cached_address key = cache_key(address, mode == MODE_FOREIGN ? 0 : version, role);
    struct cached_address *slot = slot_for(stack, key);
    chain_id found = holds(slot, key) ? slot->chain : locate_uncached(stack, slot, key, mode);

    const struct inline_chain *chains = stack->resolver->chains.items;
    for (; found; found = chains[found].caller)
        ARRAY_PUSH(stack->frames, chains[found].location);
    stack->addresses++;
    stack->user_addresses += mode == MODE_USER;
}

/* Returns whether the frames will still be right for the next sample. */
static bool learn_caller(struct stack *stack, struct known_callers *known, uint64_t address)
{
    struct cached_address key =
        cache_key(address, known->space, address ? ADDRESS_RETURN : ADDRESS_EXACT);
    struct cached_address *slot = slot_for(stack, key);
    chain_id found = holds(slot, key) ? slot->chain : locate_uncached(stack, slot, key, MODE_USER);
    const struct inline_chain *chains = stack->resolver->chains.items;
    size_t first = known->frames.count;
    for (; found; found = chains[found].caller)
        ARRAY_PUSH(known->frames, chains[found].location);
    location_id *frames = known->frames.items;
    for (size_t last = known->frames.count; first + 1 < last; first++) {
        location_id inner = frames[first];
        frames[first] = frames[--last];
        frames[last] = inner;
    }
    ARRAY_PUSH(known->callers, (struct known_caller){address, known->frames.count});
    return holds(slot, key);
}

/* Keeps of the thread's last callers the outer ones that are among these, which run leaf first. */
static void share_callers(struct stack *stack, const uint64_t *addresses, size_t count)
{
    struct known_callers *known = stack->known;
    size_t shared = 0,
           usable = known->space == stack->user_maps->version ? known->callers.count : 0;
    while (shared < usable && shared < count &&
           known->callers.items[shared].address == addresses[count - 1 - shared])
        shared++;
    known->space = stack->user_maps->version;
    known->callers.count = shared;
    known->frames.count = shared ? known->callers.items[shared - 1].frames_end : 0;
    /* The look-ups of the others would each wait for memory in turn. */
    for (size_t i = 0; i < count - shared; i++)
        __builtin_prefetch(slot_for(stack, cache_key(addresses[i], known->space, ADDRESS_RETURN)));
}

/* Pushes the return addresses that share_callers() was given, as push_address() would. */
static void push_user_callers(struct stack *stack, const uint64_t *addresses, size_t count)
{
    struct known_callers *known = stack->known;
    size_t shared = known->callers.count;
    size_t cacheable = shared;
    for (size_t i = shared; i < count; i++)
        cacheable += learn_caller(stack, known, addresses[count - 1 - i]) && cacheable == i;
    known->callers.count = cacheable;

    location_id *out = ARRAY_RESERVE(stack->frames, stack->frames.count + known->frames.count) +
                       stack->frames.count;
    for (size_t i = known->frames.count; i-- > 0;)
        *out++ = known->frames.items[i];
    stack->frames.count += known->frames.count;
    stack->addresses += count;
    stack->user_addresses += count;
}

/* Hand-written files may have kernel mappings in a process, which can change or go. */
static void push_or_postpone(struct stack *stack, uint64_t address, enum cpu_mode mode,
                             bool is_return)
{
    if (stack->postpones_kernel && mode == MODE_KERNEL && !stack->frames.count &&
        (processes_find_in_kernel(stack->processes, address - is_return) ||
         !maps_find(stack->user_maps, address - is_return))) {
        ARRAY_PUSH(stack->postponed, (struct unwound_frame){address, is_return});
        stack->addresses++;
    } else {
        push_address(stack, address, mode, is_return);
    }
}

static enum cpu_mode marker_mode(uint64_t marker)
{
    if (marker == CHAIN_KERNEL)
        return MODE_KERNEL;
    return marker == CHAIN_USER || marker == CHAIN_DEFERRED ? MODE_USER : MODE_FOREIGN;
}

/* While an exec is under way, picks the program that the user frames from `address` on
 * belong to. */
static void choose_user_maps(struct stack *stack, uint64_t address, enum cpu_mode sample_mode)
{
    struct process *process = stack->process;
    if (sample_mode == MODE_USER)
        process->maps_before_exec.root = NULL;
    else if (process->maps_before_exec.root && !maps_find(&process->maps, address) &&
             maps_find(&process->maps_before_exec, address))
        stack->user_maps = &process->maps_before_exec;
}

static void push_first_user_address(struct stack *stack, const struct sample_record *sample,
                                    uint64_t address, uint64_t next_entry)
{
    push_address(stack, address, MODE_USER, false);
    struct machine machine;
    if (!sample->user.registers.rest.size ||
        !unwinder_load(&stack->unwinder, &sample->user, &machine))
        return;
    uint64_t caller =
        unwinder_unsaved_return(&stack->unwinder, &machine, stack->user_maps, address);
    if (caller && caller != next_entry)
        push_address(stack, caller, MODE_USER, true);
}

static void read_perf_chain(struct stack *stack, const struct sample_record *sample)
{
    const struct chain chain = sample->chain;
    enum cpu_mode mode = sample->mode;
    bool is_return = false;
    for (size_t i = 0; i < chain.count; i++) {
        uint64_t entry = chain.entries[i], next = i + 1 < chain.count ? chain.entries[i + 1] : 0;
        if (entry >= CHAIN_FIRST_MARKER) {
            stack->deferred = entry == CHAIN_DEFERRED && i + 1 < chain.count;
            stack->cookie = next;
            if (stack->deferred)
                return;
            mode = marker_mode(entry);
            is_return = false; /* What follows a marker is the interrupted instruction. */
            continue;
        }
        /* With precise events, the sampled address is a better leaf than the chain's first. */
        if (!stack->addresses && sample->has_ip &&
            (mode == sample->mode || sample->mode == MODE_UNKNOWN))
            entry = sample->ip;
        /* A frame-pointer walk that went astray yields junk, so no marker counts from here on. */
        if (mode == MODE_USER) {
            choose_user_maps(stack, entry, sample->mode);
            __builtin_prefetch(
                slot_for(stack, cache_key(entry, stack->user_maps->version, ADDRESS_EXACT)));
            share_callers(stack, chain.entries + i + 1, chain.count - i - 1);
            push_first_user_address(stack, sample, entry, next);
            push_user_callers(stack, chain.entries + i + 1, chain.count - i - 1);
            break;
        }
        push_or_postpone(stack, entry, mode, is_return && entry);
        is_return = true;
    }
    stack->truncated = sample->depth_limit && stack->addresses >= sample->depth_limit;
    stack->at_depth_limit += stack->truncated;
}

static void read_simpleperf_chain(struct stack *stack, const struct sample_record *sample)
{
    enum cpu_mode mode = sample->mode;
    if (mode == MODE_USER)
        choose_user_maps(stack, sample->ip, mode);
    push_address(stack, sample->ip, mode, false);
    bool first = true;
    for (size_t i = 0; i < sample->chain.count; i++) {
        uint64_t entry = sample->chain.entries[i];
        /* Erased entries are overwritten with a marker, so only the change to user space counts. */
        if (entry == CHAIN_USER)
            mode = MODE_USER;
        if (entry >= CHAIN_FIRST_MARKER)
            continue;
        if (mode == MODE_USER && !stack->user_addresses)
            choose_user_maps(stack, entry, sample->mode);
        if (!first || entry != sample->ip)
            push_address(stack, entry, mode, false);
        first = false;
    }
}

static bool ends_in_go_start(const struct stack *stack)
{
    if (!stack->frames.count)
        return false;
    const char *name = profile_function_at(stack->resolver->context.profile,
                                           stack->frames.items[stack->frames.count - 1])
                           ->name;
    return name && name[0] == 'r' && go_starts_stack(span_of(name));
}

static void unwind_user_stack(struct stack *stack, const struct sample_record *sample)
{
    struct machine machine;
    stack->truncated = true;
    if (!unwinder_load(&stack->unwinder, &sample->user, &machine))
        return;
    /* All that a sample taken in user mode has so far is the address that unwinding starts from. */
    if (sample->mode == MODE_USER)
        stack->frames.count = stack->postponed.count = stack->addresses = 0;
    choose_user_maps(stack, machine.registers[machine.architecture->pc], sample->mode);
    struct unwound_stack unwound = unwound_stack_holds(sample->unwound, stack->user_maps)
                                       ? *sample->unwound
                                       : unwinder_run(&stack->unwinder, &machine, stack->user_maps);
    enum unwind_end end = unwound.end;
    for (size_t i = 0; i < unwound.depth; i++) {
        struct unwound_frame frame = unwound.frames[i];
        push_address(stack, frame.address, MODE_USER, frame.is_return);
        if (ends_in_go_start(stack)) {
            end = UNWOUND_WHOLE;
            break;
        }
    }
    stack->unwinder.ends[end]++;
    stack->truncated = end > UNWOUND_GUESSED;
}

static void begin(struct stack *stack, const struct thread *thread)
{
    /* It is large, and many formats have no addresses. */
    if (!stack->cache)
        stack->cache = alloc_zeroed((size_t)1 << CACHE_BITS, sizeof *stack->cache);
    struct process *process = thread->process;
    stack->known = &stack->known_callers[(uint32_t)thread->tid % KNOWN_THREADS];
    stack->frames.count = stack->postponed.count = stack->addresses = stack->user_addresses = 0;
    stack->deferred = stack->truncated = false;
    stack->process = process;
    stack->user_maps = &process->maps;
}

void stack_read_sample(struct stack *stack, const struct thread *thread,
                       const struct sample_record *sample)
{
    begin(stack, thread);
    if (stack->simpleperf && sample->has_ip)
        read_simpleperf_chain(stack, sample);
    else
        read_perf_chain(stack, sample);
    if (!stack->addresses && sample->has_ip && sample->mode != MODE_USER)
        push_or_postpone(stack, sample->ip, sample->mode, false);
    if (sample->user.has_stack && !stack->deferred &&
        stack->user_addresses <= (sample->mode == MODE_USER))
        unwind_user_stack(stack, sample);
    if (!stack->addresses && sample->has_ip)
        push_address(stack, sample->ip, sample->mode, false);
}

void stack_read_deferred(struct stack *stack, const struct thread *thread,
                         const struct deferred_record *deferred)
{
    begin(stack, thread);
    read_perf_chain(stack, &(struct sample_record){.mode = MODE_USER,
                                                   .chain = deferred->chain,
                                                   .depth_limit = deferred->depth_limit});
}

void stack_read_postponed(struct stack *stack, const struct unwound_frame *addresses, size_t count)
{
    static const struct map_table no_process;
    stack->user_maps = &no_process;
    stack->frames.count = 0;
    for (size_t i = 0; i < count; i++)
        push_address(stack, addresses[i].address, MODE_KERNEL, addresses[i].is_return);
}
