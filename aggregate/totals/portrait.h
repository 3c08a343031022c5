/* All about one function: who calls it, what it calls, its lines, and when it ran. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_PORTRAIT_H
#define FLAMEFOLD_AGGREGATE_TOTALS_PORTRAIT_H

#include "aggregate/totals/lines.h"

struct neighbour {
    const struct shown_function *function;
    struct tally total; /* Of the stacks that have this call, each once. */
};

struct neighbours {
    struct neighbour *items; /* Heaviest first. A function is not its own neighbour. */
    size_t count, capacity;
};

struct portrait {
    const struct view *view;
    const struct shown_function *function;
    struct tally self, total;
    struct neighbours callers, callees;
    struct line_weights lines;
    ARRAY(uint64_t) activity; /* Its total weight in each bucket; empty if times are not known. */
    uint64_t bucket_ns;
};

/* The view must keep its places, and must not be reversed. */
void portrait_build(struct portrait *portrait, const struct view *view,
                    const struct shown_function *function);
void portrait_free(struct portrait *portrait);

#endif
