/* The weight of every source line, whether stacks end there or only call from there. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_LINES_H
#define FLAMEFOLD_AGGREGATE_TOTALS_LINES_H

#include "aggregate/view/view.h"

struct line_weight {
    const struct shown_function *function;
    const char *file; /* NULL, with a line of 0, for the weight that has no line. */
    uint64_t line;    /* The key ends with this. */
    struct tally self, total;
};

struct line_weights {
    struct line_weight
        *items; /* By the function's index, the file and the line. The caller frees them. */
    size_t count, capacity;
};

/* A stack counts once in a line's total, however often it recurs there. */
struct line_weights line_weights_of(const struct view *view);

#endif
