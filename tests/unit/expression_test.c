#include <criterion/criterion.h>
#include <dwarf.h>

#include "src/symbolize/unwind/expression.h"

#define EXPRESSION(...)                                                                            \
    ((struct expression){(const Dwarf_Op[]){__VA_ARGS__},                                          \
                         COUNT_OF(((const Dwarf_Op[]){__VA_ARGS__}))})

static const uint64_t FAILED = 0xbad;

static uint64_t evaluate(struct expression expression, uint64_t pc)
{
    struct machine machine = {.stack_start = 0x1000, .stack = {"\1\2\3\4\5\6\7\10", 8}};
    machine_set(&machine, 7, 0x1000);
    machine_set(&machine, 16, pc);
    uint64_t result;
    return expression_evaluate(expression, &machine, 0x2000, &result) ? result : FAILED;
}

/* ld.bfd's rule for a 16-byte stub, which pushes a word 11 bytes in. */
Test(expression, finds_the_frame_of_a_plt_stub)
{
    struct expression cfa =
        EXPRESSION({DW_OP_breg7, 8}, {DW_OP_breg16}, {DW_OP_lit15}, {DW_OP_and}, {DW_OP_lit11},
                   {DW_OP_ge}, {DW_OP_lit3}, {DW_OP_shl}, {DW_OP_plus});
    cr_expect_eq(evaluate(cfa, 0x403a), 0x1008);
    cr_expect_eq(evaluate(cfa, 0x403b), 0x1010);
}

Test(expression, reads_memory_and_branches)
{
    cr_expect_eq(evaluate(EXPRESSION({DW_OP_breg7}, {DW_OP_deref}), 0), 0x0807060504030201);
    cr_expect_eq(evaluate(EXPRESSION({DW_OP_breg7}, {DW_OP_deref_size, 2}), 0), 0x0201);
    cr_expect_eq(
        evaluate(EXPRESSION({DW_OP_lit3}, {DW_OP_call_frame_cfa}, {DW_OP_swap}, {DW_OP_minus}), 0),
        0x1ffd);
    struct expression choice =
        EXPRESSION({DW_OP_lit5}, {DW_OP_breg16, .offset = 1}, {DW_OP_bra, 1, .offset = 3},
                   {DW_OP_neg, .offset = 6}, {DW_OP_nop, .offset = 7});
    cr_expect_eq(evaluate(choice, 1), 5);
    cr_expect_eq(evaluate(choice, 0), (uint64_t)-5);
}

Test(expression, fails_rather_than_guess)
{
    cr_expect_eq(evaluate(EXPRESSION({DW_OP_breg7, 1}, {DW_OP_deref}), 0), FAILED);
    cr_expect_eq(evaluate(EXPRESSION({DW_OP_breg3}), 0), FAILED);
    cr_expect_eq(evaluate(EXPRESSION({DW_OP_lit1}, {DW_OP_plus}), 0), FAILED);
    cr_expect_eq(evaluate(EXPRESSION({DW_OP_skip, (uint64_t)-3}), 0), FAILED);
}
