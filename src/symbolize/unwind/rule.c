#include "src/symbolize/unwind/rule.h"

#include <dwarf.h>
#include <stdlib.h>

#include "aggregate/base/cursor.h"
#include "src/symbolize/elf/plt.h"

struct draft {
    const struct architecture *architecture;
    struct arena *arena;
    bool outermost, signal_frame;
    unsigned cfa_register;
    uint64_t cfa_offset;
    struct expression cfa_expression;
    size_t count;
    struct restore restores[MOST_REGISTERS];
};

static const struct unwind_rule *finish(const struct draft *draft)
{
    size_t size = draft->count * sizeof *draft->restores;
    struct unwind_rule *rule = arena_alloc(draft->arena, sizeof *rule + size);
    *rule = (struct unwind_rule){draft->outermost,  draft->signal_frame,   draft->cfa_register,
                                 draft->cfa_offset, draft->cfa_expression, draft->count};
    memcpy(rule->restores, draft->restores, size);
    return rule;
}

static struct expression keep_expression(struct draft *draft, const Dwarf_Op *operations,
                                         size_t count)
{
    size_t size = count * sizeof *operations;
    return (struct expression){memcpy(arena_alloc(draft->arena, size), operations, size), count};
}

static void restore_from_offset(struct draft *draft, unsigned target, uint64_t offset)
{
    draft->restores[draft->count++] =
        (struct restore){.target = target, .kind = RESTORE_FROM_CFA_OFFSET, .number = offset};
}

static void draft_register(struct draft *draft, Dwarf_Frame *frame, unsigned target, int column)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    if (dwarf_frame_register(frame, column, room, &ops, &count) != 0)
        return;
    /* Only the return address is taken at its word when "undefined": libdw says the same of
     * registers that a function simply never mentions. */
    if (!count) {
        draft->outermost |= ops && target == draft->architecture->return_address;
        return;
    }
    bool is_value = ops[count - 1].atom == DW_OP_stack_value;
    bool is_from_cfa =
        ops[0].atom == DW_OP_call_frame_cfa &&
        (count == 1U + is_value || (count == 2U + is_value && ops[1].atom == DW_OP_plus_uconst));
    if (is_from_cfa && !is_value)
        restore_from_offset(draft, target, count == 2 ? ops[1].number : 0);
    else if (count == 1 && ops[0].atom == DW_OP_regx)
        draft->restores[draft->count++] = (struct restore){
            .target = target, .kind = RESTORE_FROM_REGISTER, .number = ops[0].number};
    else if (!(is_from_cfa && count == 2 &&
               target == draft->architecture->sp)) /* That is the default. */
        draft->restores[draft->count++] =
            (struct restore){target, is_value ? RESTORE_FROM_VALUE : RESTORE_FROM_ADDRESS, 0,
                             keep_expression(draft, ops, count - is_value)};
}

static bool draft_from_cfi(struct draft *draft, Dwarf_Frame *frame)
{
    Dwarf_Op *ops;
    size_t count;
    int return_column = dwarf_frame_info(frame, NULL, NULL, &draft->signal_frame);
    if (return_column < 0 || dwarf_frame_cfa(frame, &ops, &count) != 0 || !count)
        return false;
    if (count == 1 && ops[0].atom == DW_OP_bregx) {
        draft->cfa_register = (unsigned)ops[0].number;
        draft->cfa_offset = ops[0].number2;
    } else {
        draft->cfa_expression = keep_expression(draft, ops, count);
    }
    unsigned return_address = draft->architecture->return_address;
    for (unsigned target = 0; target < draft->architecture->registers; target++)
        draft_register(draft, frame, target,
                       target == return_address ? return_column : (int)target);
    /* Some system call wrappers park the return address in another register, and say so. */
    if ((unsigned)return_column != return_address &&
        (!draft->count || draft->restores[draft->count - 1].target != return_address))
        draft->restores[draft->count++] = (struct restore){.target = return_address,
                                                           .kind = RESTORE_FROM_REGISTER,
                                                           .number = (uint64_t)return_column};
    return true;
}

/* x86-64's .plt has entries of 16 bytes. To bind a symbol on first use, each pushes a word with the
 * instruction that ends at its byte 11, and jumps to entry 0, which pushes another. */
static unsigned bytes_pushed_in_plt(uint64_t offset)
{
    if (offset < 16)
        return offset < 6 ? 8 : 16;
    return offset % 16 < 11 ? 0 : 8;
}

/* lld and mold write no call frame information for their PLT, whose stubs set up no frame. */
static bool draft_for_plt(struct draft *draft, const struct elf_file *file, uint64_t address)
{
    struct elf_section section = {0};
    while (elf_file_next_section(file, &section)) {
        uint64_t into = address - section.header.sh_addr;
        if (!plt_is_section(&section) || into >= section.header.sh_size)
            continue;
        if (draft->architecture->elf_machine == EM_X86_64) {
            bool lazy = strcmp(section.name, ".plt") == 0;
            draft->cfa_offset = 8 + (lazy ? bytes_pushed_in_plt(into) : 0);
            restore_from_offset(draft, draft->architecture->return_address, (uint64_t)-8);
        }
        return true;
    }
    return false;
}

/* arm64's signal return, "mov x8, #139; svc #0", has no usable description. The interrupted x0 to
 * x30, sp and pc lie at a fixed distance above the stack pointer. `address` is one byte
 * before it. */
static bool draft_for_arm64_signal(struct draft *draft, const struct elf_file *file,
                                   uint64_t address)
{
    const uint64_t saved_registers = 312;
    struct cursor code =
        cursor_little_endian(elf_file_bytes_at(file, (address + 1) & ~(uint64_t)3));
    if (draft->architecture->elf_machine != EM_AARCH64 || cursor_u64(&code) != 0xd4000001d2801168)
        return false;
    draft->signal_frame = true;
    for (unsigned target = 0; target < MOST_REGISTERS; target++)
        restore_from_offset(draft, target, saved_registers + (uint64_t)target * 8);
    return true;
}

const struct unwind_rule *rule_find(struct image *image, const struct architecture *architecture,
                                    uint64_t address, struct arena *arena)
{
    /* The dynamic loader's entry code has no description either. It is a few instructions long. */
    const uint64_t entry_code_size = 64;
    const struct elf_file *file = &image->file;
    struct draft draft = {
        .architecture = architecture, .arena = arena, .cfa_register = architecture->sp};
    if (file->header.e_machine != architecture->elf_machine)
        return NULL;
    if (draft_for_arm64_signal(&draft, file, address))
        return finish(&draft);
    Dwarf_Frame *frame = image_call_frame(image, address);
    draft.outermost =
        !frame && file->header.e_entry && address - file->header.e_entry < entry_code_size;
    bool found = frame ? draft_from_cfi(&draft, frame)
                       : draft.outermost || draft_for_plt(&draft, file, address);
    free(frame);
    return found ? finish(&draft) : NULL;
}

const struct restore *rule_restore_of(const struct unwind_rule *rule, unsigned target)
{
    for (size_t i = 0; i < rule->count; i++)
        if (rule->restores[i].target == target)
            return &rule->restores[i];
    return NULL;
}

static bool restored_value(const struct restore *restore, const struct machine *machine,
                           uint64_t cfa, uint64_t *value)
{
    if (restore->kind == RESTORE_FROM_REGISTER)
        return machine_get(machine, restore->number, value);
    uint64_t address = cfa + restore->number;
    /* In an epilogue a register is still listed after it was popped, and so has its
     * value already. */
    if (restore->kind == RESTORE_FROM_CFA_OFFSET && address < machine->stack_start &&
        restore->target != machine->architecture->pc)
        return machine_get(machine, restore->target, value);
    if (restore->kind != RESTORE_FROM_CFA_OFFSET &&
        !expression_evaluate(restore->expression, machine, cfa, &address))
        return false;
    *value = address;
    return restore->kind == RESTORE_FROM_VALUE || machine_read(machine, address, value);
}

bool rule_apply(const struct unwind_rule *rule, struct machine *machine)
{
    const struct architecture *architecture = machine->architecture;
    uint64_t cfa, values[MOST_REGISTERS], restored = 0, listed = 0;
    if (rule->cfa_expression.count ? !expression_evaluate(rule->cfa_expression, machine, 0, &cfa)
                                   : !machine_get(machine, rule->cfa_register, &cfa))
        return false;
    cfa += rule->cfa_offset;
    /* Every rule speaks of the callee's registers, so none may change until all are worked out. */
    for (size_t i = 0; i < rule->count; i++) {
        values[i] = 0;
        listed |= (uint64_t)1 << rule->restores[i].target;
        restored |= (uint64_t)restored_value(&rule->restores[i], machine, cfa, &values[i])
                    << rule->restores[i].target;
    }
    machine_set(machine, architecture->sp, cfa);
    for (size_t i = 0; i < rule->count; i++)
        machine->registers[rule->restores[i].target] = values[i];
    machine->known = (machine->known & ~listed) | restored;

    if (listed >> architecture->pc & 1)
        return restored >> architecture->pc & 1;
    return architecture->pc != architecture->return_address &&
           machine_get(machine, architecture->return_address,
                       &machine->registers[architecture->pc]);
}
