/* Limits that the user puts on a profile: --budget and --max-unnamed. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_CHECKS_H
#define FLAMEFOLD_AGGREGATE_TOTALS_CHECKS_H

#include "aggregate/view/view.h"

struct budget {
    char *expression;
    struct patterns pattern;
    double percent;
};

/* All zeros checks nothing. */
struct check_options {
    ARRAY(struct budget) budgets;
    bool limits_unnamed;
    double most_unnamed; /* A percentage. */
};

struct check {
    const char *pattern; /* NULL for the check of unnamed code. */
    double percent, limit;
    bool failed;
    bool matches_nothing; /* No function in the view matches the pattern. */
};

struct checks {
    struct check *items; /* The caller frees them. */
    size_t count, capacity;
    bool failed;
};

/* A budget is for the stacks through any matching function. `weights` are those that end at each
 * node of the view, or NULL for the view's own. `unnamed` is a share from 0 to 1. */
struct checks checks_run(const struct check_options *options, const struct view *view,
                         const double *weights, double unnamed);

void check_options_free(struct check_options *options);

#endif
