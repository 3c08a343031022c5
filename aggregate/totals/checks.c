#include "aggregate/totals/checks.h"

#include <stdlib.h>

static double percent_through(const struct budget *budget, const struct view *view,
                              const double *weights)
{
    const struct tree *tree = &view->tree;
    bool *matches = alloc_zeroed(view->frames.functions.count, sizeof *matches), any = false;
    for (size_t i = 0; i < view->frames.functions.count; i++)
        matches[i] = shown_function_matches(view->frames.functions.items[i], &budget->pattern);
    bool *inside = alloc_zeroed(tree->count, sizeof *inside);
    double part = 0, whole = 0;
    for (node_id id = 1; id < tree->count; id++) {
        double weight = weights ? weights[id] : (double)tree->self[id].weight;
        inside[id] =
            inside[tree->nodes[id].parent] || matches[frame_function_index(tree->nodes[id].key)];
        any |= inside[id];
        part += inside[id] ? weight : 0;
        whole += weight;
    }
    if (!any)
        profile_add_note(view->profile,
                         (struct note){NULL, "no function matches the budget",
                                       profile_text(view->profile, span_of(budget->expression)),
                                       true});
    free(inside);
    free(matches);
    return whole > 0 ? 100 * part / whole : 0;
}

static void add_check(struct checks *checks, const char *pattern, double percent, double limit)
{
    const double rounding = 1e-9; /* A share that is exactly the limit passes. */
    ARRAY_PUSH(*checks, (struct check){pattern, percent, limit, percent > limit + rounding});
    checks->failed |= checks->items[checks->count - 1].failed;
}

struct checks checks_run(const struct check_options *options, const struct view *view,
                         const double *weights, double unnamed)
{
    struct checks checks = {0};
    for (size_t i = 0; i < options->budgets.count; i++) {
        const struct budget *budget = &options->budgets.items[i];
        add_check(&checks, budget->expression, percent_through(budget, view, weights),
                  budget->percent);
    }
    if (options->limits_unnamed)
        add_check(&checks, NULL, 100 * unnamed, options->most_unnamed);
    return checks;
}

void check_options_free(struct check_options *options)
{
    for (size_t i = 0; i < options->budgets.count; i++) {
        free(options->budgets.items[i].expression);
        patterns_free(&options->budgets.items[i].pattern);
    }
    free(options->budgets.items);
}
