#include "aggregate/totals/checks.h"

#include <stdlib.h>

#include "aggregate/view/name_patterns.h"

static struct check measure_budget(const struct budget *budget, const struct view *view,
                                   const double *weights)
{
    const struct tree *tree = &view->tree;
    bool *matches = name_patterns_match(&budget->pattern, &view->frames), any = false;
    bool *inside = alloc_zeroed(tree->count, sizeof *inside);
    double part = 0, whole = 0;
    for (node_id id = 1; id < tree->count; id++) {
        double weight = weights ? weights[id] : (double)tree_self(tree, id).weight;
        inside[id] =
            inside[tree->nodes[id].parent] || matches[frame_function_index(tree->nodes[id].key)];
        any |= inside[id];
        part += inside[id] ? weight : 0;
        whole += weight;
    }
    free(inside);
    free(matches);
    return (struct check){.pattern = budget->expression,
                          .percent = whole > 0 ? 100 * part / whole : 0,
                          .limit = budget->percent,
                          .matches_nothing = !any};
}

static void add_check(struct checks *checks, struct check check)
{
    const double rounding = 1e-9; /* A share that is exactly the limit passes. */
    check.failed = check.percent > check.limit + rounding;
    checks->failed |= check.failed;
    ARRAY_PUSH(*checks, check);
}

struct checks checks_run(const struct check_options *options, const struct view *view,
                         const double *weights, double unnamed)
{
    struct checks checks = {0};
    for (size_t i = 0; i < options->budgets.count; i++)
        add_check(&checks, measure_budget(&options->budgets.items[i], view, weights));
    if (options->limits_unnamed)
        add_check(&checks,
                  (struct check){.percent = 100 * unnamed, .limit = options->most_unnamed});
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
