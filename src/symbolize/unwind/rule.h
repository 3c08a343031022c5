/* How to get from the frame at one pc to its caller's. libdw parses a row of call frame information
 * once; it is kept as one of these, which is applied with no more calls into libdw. */
#ifndef FLAMEFOLD_SYMBOLIZE_UNWIND_RULE_H
#define FLAMEFOLD_SYMBOLIZE_UNWIND_RULE_H

#include "src/symbolize/elf/image.h"
#include "src/symbolize/unwind/expression.h"

enum restore_kind {
    RESTORE_FROM_CFA_OFFSET, /* Saved in memory at CFA + `number`. */
    RESTORE_FROM_REGISTER,   /* Moved to register `number`. */
    RESTORE_FROM_ADDRESS,    /* Saved in memory where the expression says. */
    RESTORE_FROM_VALUE,      /* Is what the expression gives. */
};

struct restore {
    unsigned target;
    enum restore_kind kind;
    uint64_t number;
    struct expression expression;
};

struct unwind_rule {
    bool outermost;    /* A thread's entry point, which has no caller. */
    bool signal_frame; /* Its caller was interrupted, and made no call. */

    /* The canonical frame address, which is the caller's stack pointer: a register plus an offset,
     * unless there is an expression. */
    unsigned cfa_register;
    uint64_t cfa_offset;
    struct expression cfa_expression;

    size_t count;
    struct restore restores[]; /* The registers that are not listed keep their values. */
};

/* The rule at a link-time address, allocated in `arena`; NULL if the image has none. */
const struct unwind_rule *rule_find(struct image *image, const struct architecture *architecture,
                                    uint64_t address, struct arena *arena);

/* How the rule restores a register, or NULL if it keeps its value. */
const struct restore *rule_restore_of(const struct unwind_rule *rule, unsigned target);

/* Turns the machine into the caller's. False if that needs something that was not captured. */
bool rule_apply(const struct unwind_rule *rule, struct machine *machine);

#endif
