#include "src/symbolize/unwind/unwinder.h"

#include <inttypes.h>
#include <stdlib.h>

/* The largest stack that perf can copy, 64 KiB, holds half as many frames. */
enum { MOST_FRAMES = 1 << 14 };

enum step { STEP_MADE, STEP_OUTERMOST, STEP_OUT_OF_BYTES, STEP_STUCK };

struct unwinding {
    struct unwinder *unwinder;
    struct machine *machine;
    const struct map_table *maps;
    bool is_return, guessed;
    bool sp_guessed; /* An arm64 frame record can lie anywhere in its frame. */
};

bool unwinder_load(struct unwinder *unwinder, const struct user_state *state,
                   struct machine *machine)
{
    const char *name = unwinder->resolver->context.collector->input.facts[FACT_ARCHITECTURE];
    const struct architecture *architecture =
        state->is_64_bit ? architecture_find(name, state->register_mask) : NULL;
    if (architecture)
        machine_load(machine, architecture, state);
    unwinder->unsupported += !architecture && state->has_stack;
    return architecture != NULL;
}

static const struct unwind_rule *rule_at(struct unwinder *unwinder,
                                         const struct architecture *architecture,
                                         const struct mapping *mapping, uint64_t address)
{
    struct binary *binary = mapping->binary;
    uint64_t offset = mapping_offset_in_binary(mapping, address);
    if (binary->kind != BINARY_FILE && binary->kind != BINARY_VDSO)
        return NULL;
    uint32_t known = flat_table_get(&binary->rules, offset);
    if (known)
        return unwinder->rules.items[known - 1];
    struct code_site site = resolver_site(unwinder->resolver, mapping, address);
    const struct unwind_rule *rule =
        site.image ? rule_find(site.image, architecture, site.address, &unwinder->arena) : NULL;
    ARRAY_PUSH(unwinder->rules, rule);
    flat_table_put(&binary->rules, offset, (uint32_t)unwinder->rules.count);
    return rule;
}

static bool is_past_capture(const struct machine *machine, uint64_t address)
{
    const uint64_t largest_stack = (uint64_t)1 << 24;
    return address - machine->stack_start + 16 > machine->stack.size &&
           address - machine->stack_start < largest_stack;
}

/* Compiled JavaScript and Java, and hand-written assembly, have no description but do keep a chain
 * of frame records: the caller's frame pointer, then the return address. */
static enum step follow_frame_pointer(struct unwinding *u)
{
    struct machine *machine = u->machine;
    const struct architecture *architecture = machine->architecture;
    uint64_t fp, caller_fp, return_address;
    if (!machine_get(machine, architecture->fp, &fp) || fp % 8 ||
        fp < machine->registers[architecture->sp])
        return STEP_STUCK;
    if (!machine_read(machine, fp, &caller_fp) || !machine_read(machine, fp + 8, &return_address))
        return is_past_capture(machine, fp) ? STEP_OUT_OF_BYTES : STEP_STUCK;
    machine_set(machine, architecture->fp, caller_fp);
    machine_set(machine, architecture->sp, fp + 16);
    machine_set(machine, architecture->pc, return_address);
    u->sp_guessed = architecture->elf_machine == EM_AARCH64;
    return STEP_MADE;
}

/* The rule tells where in the frame the record lies, and so where the frame begins. */
static bool recover_stack_pointer(struct unwinding *u, const struct unwind_rule *rule)
{
    struct machine *machine = u->machine;
    const struct architecture *architecture = machine->architecture;
    const struct restore *record = rule_restore_of(rule, architecture->fp);
    u->sp_guessed = false;
    if (rule->cfa_register != architecture->sp)
        return true;
    if (!record || record->kind != RESTORE_FROM_CFA_OFFSET)
        return false;
    machine_set(machine, architecture->sp,
                machine->registers[architecture->fp] - record->number - rule->cfa_offset);
    return true;
}

static enum step follow_rule(struct unwinding *u, const struct unwind_rule *rule)
{
    struct machine *machine = u->machine;
    const struct architecture *architecture = machine->architecture;
    if (rule->outermost)
        return STEP_OUTERMOST;
    if (u->sp_guessed && !recover_stack_pointer(u, rule))
        return follow_frame_pointer(u);
    uint64_t sp = machine->registers[architecture->sp];
    if (!rule_apply(rule, machine))
        return is_past_capture(machine, machine->registers[architecture->sp]) ? STEP_OUT_OF_BYTES
                                                                              : STEP_STUCK;
    /* Only an interrupted function can have made no frame; a signal may have a stack of its own. */
    uint64_t caller_sp = machine->registers[architecture->sp];
    if (!rule->signal_frame && (caller_sp < sp || (caller_sp == sp && u->is_return)))
        return STEP_STUCK;
    return machine->registers[architecture->pc] ? STEP_MADE : STEP_OUTERMOST;
}

/* The code mapping that a return address is in, or NULL. arm64 may sign an address in its top bits,
 * and how many those are depends on the kernel. */
static const struct mapping *find_caller(const struct map_table *maps,
                                         const struct architecture *architecture, uint64_t *address)
{
    static const unsigned address_bits[] = {48, 47, 42, 39};
    const struct mapping *mapping = maps_find(maps, *address - 1);
    uint64_t plain = *address;
    for (size_t i = 0;
         !mapping && architecture->elf_machine == EM_AARCH64 && i < COUNT_OF(address_bits); i++) {
        plain = *address & (((uint64_t)1 << address_bits[i]) - 1);
        mapping = maps_find(maps, plain - 1);
    }
    *address = plain;
    return mapping && mapping->executable ? mapping : NULL;
}

static enum step step(struct unwinding *u)
{
    const struct architecture *architecture = u->machine->architecture;
    uint64_t pc = u->machine->registers[architecture->pc];
    const struct mapping *mapping =
        u->is_return ? find_caller(u->maps, architecture, &pc) : maps_find(u->maps, pc);
    if (!mapping && u->is_return)
        return STEP_STUCK; /* What was taken for a return address is none, so it is not shown. */
    const struct unwind_rule *rule =
        mapping ? rule_at(u->unwinder, architecture, mapping, pc - u->is_return) : NULL;
    /* A signal handler returns to the start of a function that never called it. */
    bool signal_frame = rule && rule->signal_frame;
    ARRAY_PUSH(u->unwinder->frames, (struct unwound_frame){pc, u->is_return && !signal_frame});
    if (u->unwinder->frames.count == MOST_FRAMES)
        return STEP_STUCK;
    u->guessed |= mapping && mapping->binary->kind == BINARY_FILE && !mapping->binary->image;
    enum step result = rule ? follow_rule(u, rule) : follow_frame_pointer(u);
    u->is_return = !signal_frame;
    return result;
}

bool unwinder_run(struct unwinder *unwinder, struct machine *machine, const struct map_table *maps)
{
    struct unwinding unwinding = {.unwinder = unwinder, .machine = machine, .maps = maps};
    unwinder->frames.count = 0;
    enum step result = machine->known >> machine->architecture->pc & 1 ? STEP_MADE : STEP_STUCK;
    while (result == STEP_MADE)
        result = step(&unwinding);
    unwinder->out_of_bytes += result == STEP_OUT_OF_BYTES;
    unwinder->stuck += result == STEP_STUCK;
    unwinder->guessed += unwinding.guessed && result == STEP_OUTERMOST;
    return result == STEP_OUTERMOST;
}

uint64_t unwinder_unsaved_return(struct unwinder *unwinder, const struct machine *machine,
                                 const struct map_table *maps, uint64_t pc)
{
    const struct architecture *architecture = machine->architecture;
    const struct mapping *mapping = maps_find(maps, pc);
    uint64_t address;
    if (architecture->elf_machine != EM_AARCH64 || !mapping ||
        !machine_get(machine, architecture->return_address, &address))
        return 0;
    const struct unwind_rule *rule = rule_at(unwinder, architecture, mapping, pc);
    bool unsaved = rule && !rule->outermost && !rule_restore_of(rule, architecture->return_address);
    return unsaved && find_caller(maps, architecture, &address) ? address : 0;
}

void unwinder_finish(struct unwinder *unwinder)
{
    struct collector *collector = unwinder->resolver->context.collector;
    /* Our own recorders know how much they copied, and so give the advice themselves. */
    bool advises = !input_is_own_recording(&collector->input);
    if (advises && unwinder->out_of_bytes)
        collector_note(
            collector, NO_QUOTE,
            "truncated stacks: %" PRIu64
            " deeper than the bytes captured; perf's --call-graph dwarf,65528 captures the most",
            unwinder->out_of_bytes);
    if (advises && unwinder->stuck)
        collector_note(collector, NO_QUOTE,
                       "truncated stacks: %" PRIu64
                       " at code with neither unwind information nor a frame pointer",
                       unwinder->stuck);
    if (unwinder->guessed)
        collector_warn(collector, NO_QUOTE,
                       "%" PRIu64 " stacks may lack some callers: they pass through a binary that "
                       "was not found, and were followed by frame pointer there",
                       unwinder->guessed);
    if (unwinder->unsupported)
        collector_warn(
            collector, NO_QUOTE,
            "%" PRIu64
            " samples lack their user stacks, since only x86-64 and arm64 code is unwound",
            unwinder->unsupported);
    free(unwinder->frames.items);
    free(unwinder->rules.items);
    arena_free(&unwinder->arena);
}
