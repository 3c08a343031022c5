/* The few places that explain the most of a view's weight. No stack counts in two of them. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_HOT_SPOTS_H
#define FLAMEFOLD_AGGREGATE_TOTALS_HOT_SPOTS_H

#include "aggregate/view/view.h"

enum hot_spot_kind {
    HOT_OWN,     /* The stacks whose nearest named own frame is `function`. */
    HOT_UNDER,   /* The stacks through `function`. */
    HOT_IN,      /* The stacks whose last named frame is `function`. */
    HOT_CHORE,   /* A runtime's work for itself, where that is in no HOT_OWN. */
    HOT_WAITING, /* The waits of `thread` in `function`, which `caller` called. */
};

struct hot_spot {
    enum hot_spot_kind kind;
    enum chore chore;
    const struct shown_function *function, *thread, *caller; /* Each may be NULL. */
    struct tally tally;
    size_t other_threads; /* That wait in the same call of the same own function, and less. */
    bool is_rest;         /* Much of what lies under the function counts in other spots. */

    /* The largest part of a HOT_OWN, unless that is the function's own work. It is a chore, or the
     * first library function that has a name, or else code with no name. */
    struct hot_part {
        enum chore chore;
        const struct shown_function *callee;
        struct tally tally;
    } part;
};

struct hot_spots {
    struct hot_spot *items; /* Heaviest first. The caller frees them. */
    size_t count, capacity;
    struct tally chores[CHORES]; /* All of each chore, wherever it is. */
    bool is_mostly_own;          /* Half of the weight or more has own code on its stack. */
    bool are_waits;
};

/* The view must not be reversed. */
struct hot_spots hot_spots_of(const struct view *view);

#endif
