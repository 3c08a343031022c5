#include "src/symbolize/unwind/expression.h"

#include <dwarf.h>

enum { MOST_VALUES = 32, MOST_STEPS = 256 };

/* As with a cursor, a failure sticks and later steps do no harm. */
struct evaluation {
    uint64_t values[MOST_VALUES];
    size_t depth;
    bool failed;
};

static void push(struct evaluation *e, uint64_t value)
{
    e->failed |= e->depth == MOST_VALUES;
    if (!e->failed)
        e->values[e->depth++] = value;
}

static uint64_t pick(struct evaluation *e, uint64_t below_top)
{
    e->failed |= below_top >= e->depth;
    return e->failed ? 0 : e->values[e->depth - 1 - below_top];
}

static uint64_t pop(struct evaluation *e)
{
    uint64_t value = pick(e, 0);
    e->depth -= !e->failed;
    return value;
}

// clang-format off
static uint64_t combine(struct evaluation *e, unsigned operation, uint64_t a, uint64_t b)
{
    switch (operation) {
    case DW_OP_plus:  return a + b;
    case DW_OP_minus: return a - b;
    case DW_OP_mul:   return a * b;
    case DW_OP_and:   return a & b;
    case DW_OP_or:    return a | b;
    case DW_OP_xor:   return a ^ b;
    case DW_OP_shl:   return b < 64 ? a << b : 0;
    case DW_OP_shr:   return b < 64 ? a >> b : 0;
    case DW_OP_shra:  return (uint64_t)((int64_t)a >> (b < 64 ? b : 63));
    case DW_OP_eq:    return a == b;
    case DW_OP_ne:    return a != b;
    case DW_OP_lt:    return (int64_t)a < (int64_t)b;
    case DW_OP_le:    return (int64_t)a <= (int64_t)b;
    case DW_OP_gt:    return (int64_t)a > (int64_t)b;
    case DW_OP_ge:    return (int64_t)a >= (int64_t)b;
    default:          e->failed = true; return 0;
    }
}
// clang-format on

static void push_register(struct evaluation *e, const struct machine *machine, uint64_t number,
                          uint64_t offset)
{
    uint64_t value = 0;
    e->failed |= !machine_get(machine, number, &value);
    push(e, value + offset);
}

/* False if the operation is not one that only pushes. */
static bool push_operand(struct evaluation *e, const Dwarf_Op *op, const struct machine *machine,
                         uint64_t cfa)
{
    unsigned atom = op->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        push(e, atom - DW_OP_lit0);
    else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        push(e, op->number);
    else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        push_register(e, machine, atom - DW_OP_breg0, op->number);
    else if (atom == DW_OP_bregx)
        push_register(e, machine, op->number, op->number2);
    else if (atom == DW_OP_call_frame_cfa)
        push(e, cfa);
    else if (atom == DW_OP_dup || atom == DW_OP_over || atom == DW_OP_pick)
        push(e, pick(e, atom == DW_OP_pick ? op->number : atom == DW_OP_over));
    else
        return false;
    return true;
}

static void apply(struct evaluation *e, const Dwarf_Op *op, const struct machine *machine)
{
    uint64_t top = pop(e), value = 0;
    if (op->atom == DW_OP_deref || op->atom == DW_OP_deref_size) {
        e->failed |= !machine_read(machine, top, &value);
        push(e, op->atom == DW_OP_deref || op->number >= 8
                    ? value
                    : value & (((uint64_t)1 << op->number * 8) - 1));
    } else if (op->atom == DW_OP_plus_uconst) {
        push(e, top + op->number);
    } else if (op->atom == DW_OP_neg || op->atom == DW_OP_not) {
        push(e, ~top + (op->atom == DW_OP_neg));
    } else if (op->atom == DW_OP_swap) {
        value = pop(e);
        push(e, top);
        push(e, value);
    } else if (op->atom != DW_OP_drop) {
        value = pop(e);
        push(e, combine(e, op->atom, value, top));
    }
}

/* A branch gives a distance in bytes from its own end. */
static size_t branch_target(struct expression expression, const Dwarf_Op *branch)
{
    uint64_t offset = branch->offset + 3 + (uint64_t)(int16_t)branch->number;
    size_t at = 0;
    while (at < expression.count && expression.operations[at].offset != offset)
        at++;
    return at;
}

bool expression_evaluate(struct expression expression, const struct machine *machine, uint64_t cfa,
                         uint64_t *result)
{
    struct evaluation e = {.depth = 0};
    for (size_t at = 0, steps = 0; at < expression.count && !e.failed;
         e.failed |= ++steps > MOST_STEPS) {
        const Dwarf_Op *op = &expression.operations[at++];
        if (op->atom == DW_OP_skip || op->atom == DW_OP_bra)
            at = op->atom == DW_OP_skip || pop(&e) ? branch_target(expression, op) : at;
        else if (op->atom != DW_OP_nop && !push_operand(&e, op, machine, cfa))
            apply(&e, op, machine);
    }
    *result = pop(&e);
    return !e.failed;
}
