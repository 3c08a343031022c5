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
    const struct binary *callee; /* Of the frame before this one, or NULL. */
    bool is_return, guessed;
    bool sp_guessed; /* An arm64 frame record can lie anywhere in its frame. */
};

struct new_rule {
    struct binary *binary; /* With the next, the key. */
    uint64_t offset;
    const struct unwind_rule *rule;
};

bool unwinder_load(struct unwinder *unwinder, const struct user_state *state,
                   struct machine *machine)
{
    const char *name = unwinder->resolver->context.collector->input.facts[FACT_ARCHITECTURE];
    const struct architecture *architecture =
        state->is_64_bit ? architecture_find(name, state->register_mask) : NULL;
    if (architecture)
        machine_load(machine, architecture, state);
    unwinder->stack_room =
        state->stack_room > unwinder->stack_room ? state->stack_room : unwinder->stack_room;
    unwinder->unsupported += !architecture && state->has_stack;
    return architecture != NULL;
}

static void keep_rule(struct unwinder *unwinder, struct binary *binary, uint64_t offset,
                      const struct unwind_rule *rule)
{
    ARRAY_PUSH(unwinder->rules, rule);
    flat_table_put(&binary->rules, offset, (uint32_t)unwinder->rules.count);
}

static const struct unwind_rule *read_rule(struct unwinder *unwinder,
                                           const struct architecture *architecture,
                                           const struct mapping *mapping, uint64_t address)
{
    struct resolver *resolver = unwinder->resolver;
    struct arena *arena = unwinder->leader ? &unwinder->leader->arena : &unwinder->arena;
    struct code_site site = {0};
    pthread_mutex_lock(resolver->context.cache_lock);
    if (!unwinder->leader)
        site = resolver_site(resolver, mapping, address);
    else if (!resolver_known_site(mapping, address, &site))
        unwinder->gave_up = true;
    const struct unwind_rule *rule =
        site.image ? rule_find(site.image, architecture, site.address, arena) : NULL;
    pthread_mutex_unlock(resolver->context.cache_lock);
    return rule;
}

static const struct unwind_rule *rule_at(struct unwinder *unwinder,
                                         const struct architecture *architecture,
                                         const struct mapping *mapping, uint64_t address)
{
    struct new_rule found = {mapping->binary, mapping_offset_in_binary(mapping, address), NULL};
    if (found.binary->kind != BINARY_FILE && found.binary->kind != BINARY_VDSO)
        return NULL;
    uint32_t known = flat_table_get(&found.binary->rules, found.offset);
    if (known)
        return (unwinder->leader ? unwinder->leader : unwinder)->rules.items[known - 1];
    const size_t key_size = offsetof(struct new_rule, rule);
    struct new_rule *own = registry_find(&unwinder->new_rules, &found, key_size);
    if (own)
        return own->rule;
    found.rule = read_rule(unwinder, architecture, mapping, address);
    if (!unwinder->leader)
        keep_rule(unwinder, found.binary, found.offset, found.rule);
    else if (!unwinder->gave_up)
        *(struct new_rule *)registry_intern(&unwinder->new_rules, &found, key_size, sizeof found) =
            found;
    return found.rule;
}

void unwinder_hand_over_rules(struct unwinder *unwinder)
{
    for (size_t i = 0; i < unwinder->new_rules.count; i++) {
        const struct new_rule *found = unwinder->new_rules.items[i];
        if (!flat_table_get(&found->binary->rules, found->offset))
            keep_rule(unwinder->leader, found->binary, found->offset, found->rule);
    }
    registry_free(&unwinder->new_rules);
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

/* Python calls each of its functions through a few generated instructions, so that a perf map can
 * name it. They have no description, and in most versions make no frame record, but their frame is
 * always two words, of which the second is the return address. */
static bool leave_python_trampoline(struct unwinding *u)
{
    struct machine *machine = u->machine;
    const struct architecture *architecture = machine->architecture;
    uint64_t sp = machine->registers[architecture->sp], fp, return_address;
    struct span callee = span_basename(span_of(u->callee ? u->callee->path : ""));
    bool has_record = machine_get(machine, architecture->fp, &fp) && fp == sp;
    if (!span_starts_any(callee, (const char *const[]){"python", "libpython", NULL}) ||
        has_record || u->sp_guessed || !machine_read(machine, sp + 8, &return_address))
        return false;
    const struct mapping *caller = find_caller(u->maps, architecture, &return_address);
    if (!caller || caller->binary != u->callee)
        return false;
    machine_set(machine, architecture->sp, sp + 16);
    machine_set(machine, architecture->pc, return_address);
    return true;
}

static enum step leave_undescribed_code(struct unwinding *u, const struct mapping *mapping)
{
    bool is_generated = mapping && mapping->binary->kind != BINARY_FILE;
    return is_generated && leave_python_trampoline(u) ? STEP_MADE : follow_frame_pointer(u);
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
    enum step result = rule ? follow_rule(u, rule) : leave_undescribed_code(u, mapping);
    u->callee = mapping ? mapping->binary : NULL;
    u->is_return = !signal_frame;
    return result;
}

static enum unwind_end end_of(const struct unwinding *u, enum step last)
{
    if (last == STEP_OUTERMOST)
        return u->guessed ? UNWOUND_GUESSED : UNWOUND_WHOLE;
    if (last == STEP_OUT_OF_BYTES)
        return UNWOUND_OUT_OF_BYTES;
    return u->guessed ? UNWOUND_LACKING_BINARY : UNWOUND_STUCK;
}

struct unwound_stack unwinder_run(struct unwinder *unwinder, struct machine *machine,
                                  const struct map_table *maps)
{
    struct unwinding unwinding = {.unwinder = unwinder, .machine = machine, .maps = maps};
    unwinder->frames.count = 0;
    enum step result = machine->known >> machine->architecture->pc & 1 ? STEP_MADE : STEP_STUCK;
    while (result == STEP_MADE && !unwinder->gave_up)
        result = step(&unwinding);
    return (struct unwound_stack){unwinder->frames.items, unwinder->frames.count,
                                  end_of(&unwinding, result), maps->version, maps->additions};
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
    /* The kernel cuts the largest copy by what else is in the sample. */
    const size_t nearly_most_room = 60 << 10;
    struct collector *collector = unwinder->resolver->context.collector;
    collector_note_truncated(
        collector, unwinder->ends[UNWOUND_OUT_OF_BYTES],
        unwinder->stack_room < nearly_most_room
            ? "deeper than the bytes captured; perf's --call-graph dwarf,65528 captures the most"
            : "deeper than the most that can be captured; only frame pointers reach further");
    collector_note_truncated(collector, unwinder->ends[UNWOUND_STUCK],
                             "at code with neither unwind information nor a frame pointer");
    collector_note_truncated(collector, unwinder->ends[UNWOUND_LACKING_BINARY],
                             "in a binary that was not found; give a copy with --symbol-dir");
    if (unwinder->ends[UNWOUND_GUESSED])
        collector_warn(collector, NO_QUOTE,
                       "%" PRIu64 " stacks may lack some callers: they pass through a binary that "
                       "was not found, and were followed by frame pointer there",
                       unwinder->ends[UNWOUND_GUESSED]);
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
