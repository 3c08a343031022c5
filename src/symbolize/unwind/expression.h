/* The DWARF expressions of call frame information, as in signal frames and PLT stubs. */
#ifndef FLAMEFOLD_SYMBOLIZE_UNWIND_EXPRESSION_H
#define FLAMEFOLD_SYMBOLIZE_UNWIND_EXPRESSION_H

#include <elfutils/libdw.h>

#include "src/symbolize/unwind/machine.h"

struct expression {
    const Dwarf_Op *operations;
    size_t count;
};

/* The value left on top. False if it needs what was not captured, or an operation we lack. */
bool expression_evaluate(struct expression expression, const struct machine *machine, uint64_t cfa,
                         uint64_t *result);

#endif
