/* A view's weight by own function, by caller and by source line. Every list is sorted heaviest
 * first, ties by name. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_ATTRIBUTION_H
#define FLAMEFOLD_AGGREGATE_TOTALS_ATTRIBUTION_H

#include "aggregate/view/view.h"

/* A part of the weight of `function`. `other` is the caller or callee that this part involves. */
struct part {
    const struct shown_function *function, *other;
    struct tally tally;
};

struct parts {
    struct part *items;
    size_t count, capacity;
};

struct line_total {
    const char *file;
    const struct shown_function *function;
    /* The key ends with this. It includes the function, as redacted files can share a name. */
    uint64_t line;
    bool path_is_whole;
    struct tally self;
};

struct attribution {
    /* Each sample charged to its nearest own frame; `other` is NULL. */
    struct parts own;
    struct tally outside_own; /* Stacks with no own frame. */
    /* The same split by the library function that the own one called, or NULL for its own work. */
    struct parts own_calls;
    /* Self weight split by caller, recursion apart; NULL where the stack has none. */
    struct parts callers;
    ARRAY(struct line_total) lines;
};

/* The view must not be reversed, and must outlive the result. */
void attribution_build(struct attribution *attribution, const struct view *view);
void attribution_free(struct attribution *attribution);

#endif
