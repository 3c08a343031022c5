#include "aggregate/compare/steps.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/model/walk.h"

static void find_owners(struct comparison *comparison)
{
    const struct view *view = &comparison->run_set->view;
    struct node_charge *charges = comparison->node_charges;
    for (node_id id = 1; id < view->tree.count; id++) {
        node_id parent = view->tree.nodes[id].parent, above = charges[parent].owner;
        bool below_own = above && view_function(view, above)->own && !view_function(view, id)->own;
        charges[id].owner = below_own ? above : id;
        node_id first_library_call = charges[parent].call ? charges[parent].call : id;
        charges[id].call = below_own ? first_library_call : TREE_TOP;
    }
}

static void weigh_nodes(struct comparison *comparison)
{
    const struct run_set *run_set = comparison->run_set;
    for (size_t r = 0; r < run_set->runs.count; r++) {
        const struct run *run = &run_set->runs.items[r];
        double divisor =
            comparison->noise_model.speeds.divisors[r] * (double)run_set->run_counts[run->side];
        for (size_t i = 0; i < run->stacks.count; i++) {
            struct node_charge *node_charge = &comparison->node_charges[run->stacks.items[i].node];
            *(run->side == BASE ? &node_charge->before : &node_charge->after) +=
                run_amount(run, run->stacks.items[i].tally).weight / divisor;
        }
    }
}

/* A graph's widths are those of both sides together, so that what only one has is there too. */
static void weigh_view(struct comparison *comparison)
{
    const double resolution = 1e12;
    struct view *view = &comparison->run_set->view;
    double whole = comparison->scaled.before + comparison->scaled.after;
    view->total = (struct tally){0};
    for (node_id id = 1; whole > 0 && id < view->tree.count; id++) {
        struct node_charge node_charge = comparison->node_charges[id];
        view->tree.self[id].weight =
            (uint64_t)ceil((node_charge.before + node_charge.after) / whole * resolution);
        tally_add(&view->total, view->tree.self[id]);
    }
}

enum measure { SELF, TOTAL, CHARGED, MEASURES };

static struct series_table measure_functions(const struct comparison *comparison,
                                             enum measure measure)
{
    const struct run_set *run_set = comparison->run_set;
    uint32_t *keys = alloc_zeroed(run_set->view.tree.count, sizeof *keys);
    uint32_t *open_frames = alloc_zeroed(run_set_function_count(run_set), sizeof *open_frames);
    struct walk walk = walk_begin(&run_set->view.tree, NULL);
    while (walk_next(&walk)) {
        uint32_t key = run_set_function_at(
            run_set, measure == CHARGED ? comparison->node_charges[walk.node].owner : walk.node);
        if (!walk.entering)
            open_frames[key]--;
        else
            keys[walk.node] = open_frames[key]++ && measure == TOTAL ? NO_KEY : key;
    }
    walk_end(&walk);
    struct series_table table =
        series_measure(run_set, keys, run_set_function_count(run_set), measure == TOTAL);
    free(open_frames);
    free(keys);
    return table;
}

static struct change measure_stacks(const struct comparison *comparison, bool only_outside)
{
    const struct view *view = &comparison->run_set->view;
    uint32_t *keys = alloc_zeroed(view->tree.count, sizeof *keys);
    for (node_id id = 1; only_outside && id < view->tree.count; id++)
        keys[id] = view_function(view, comparison->node_charges[id].owner)->own ? NO_KEY : 0;
    struct series_table table = series_measure(comparison->run_set, keys, 1, false);
    struct change change = noise_model_measure(&comparison->noise_model, table.amounts);
    free(table.amounts);
    free(keys);
    return change;
}

/* Stacks with none of the program's code are mostly a runtime's collector and compiler. How much
 * those do, and on which thread, differs even between runs that are otherwise alike. */
static void allow_for_runtime(const struct comparison *comparison, struct change *change)
{
    double total = comparison->noise_model.total, outside = comparison->outside.before;
    if (outside < 0.8 * total && change->before > 0)
        change->noise = hypot(hypot(change->noise, fmin(change->before, change->after) / 2),
                              fmin(outside / 4, total / 25));
}

static void fill_rows(struct comparison *comparison, const struct series_table *tables)
{
    for (size_t key = 0; key < run_set_function_count(comparison->run_set); key++) {
        struct row *row = &comparison->rows[key];
        row->function = comparison->run_set->view.frames.functions.items[key];
        row->self = noise_model_measure(&comparison->noise_model, series_at(&tables[SELF], key));
        row->total = noise_model_measure(&comparison->noise_model, series_at(&tables[TOTAL], key));
        row->charged =
            noise_model_measure(&comparison->noise_model, series_at(&tables[CHARGED], key));
        if (!row->function->own && row->charged.before + row->charged.after > 0)
            allow_for_runtime(comparison, &row->charged);
        if (!row->function->own)
            allow_for_runtime(comparison, &row->total);
        if (has_grown(row_change(row)) || has_shrunk(row_change(row)))
            row->status = status_of(row, row_change(row));
    }
}

void comparison_build(struct comparison *comparison, struct run_set *run_set,
                      const struct compare_options *options)
{
    *comparison = (struct comparison){
        .run_set = run_set,
        .options = options,
        .rows = alloc_zeroed(run_set_function_count(run_set), sizeof *comparison->rows),
        .node_charges = alloc_zeroed(run_set->view.tree.count, sizeof *comparison->node_charges),
    };
    find_owners(comparison);
    struct series_table tables[MEASURES];
    for (enum measure measure = SELF; measure < MEASURES; measure++)
        tables[measure] = measure_functions(comparison, measure);
    noise_model_build(&comparison->noise_model, run_set, &tables[CHARGED], &tables[TOTAL],
                      options->threshold / 100, options->shares);
    comparison->outside = measure_stacks(comparison, true);
    fill_rows(comparison, tables);
    for (enum measure measure = SELF; measure < MEASURES; measure++)
        free(tables[measure].amounts);
    weigh_nodes(comparison);
    comparison->whole = noise_model_measure_whole(&comparison->noise_model);
    comparison->scaled = measure_stacks(comparison, false);
    weigh_view(comparison);

    if (run_set->totals_only) {
        verdict_decide_by_totals(comparison);
        return;
    }
    moves_find(comparison);
    callers_blame(comparison);
    findings_list(comparison);
    verdict_decide(comparison);
}

void comparison_free(struct comparison *comparison)
{
    findings_free(&comparison->regressions);
    findings_free(&comparison->improvements);
    findings_free(&comparison->doubts);
    noise_model_free(&comparison->noise_model);
    free(comparison->rows);
    free(comparison->node_charges);
}

struct checks comparison_check(const struct comparison *comparison,
                               const struct check_options *limits)
{
    const struct run_set *run_set = comparison->run_set;
    double *weights = alloc_zeroed(run_set->view.tree.count, sizeof *weights);
    for (node_id id = 0; id < run_set->view.tree.count; id++)
        weights[id] = comparison->node_charges[id].after;
    struct checks checks =
        checks_run(limits, &run_set->view, weights,
                   fmax(run_set_unnamed(run_set, BASE), run_set_unnamed(run_set, HEAD)));
    free(weights);
    return checks;
}

const char *status_name(enum status status)
{
    static const char *const names[] = {"unchanged", "slower", "faster", "new", "gone", "moved"};
    return names[status];
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"unchanged", "regression", "improvement", "inconclusive"};
    return names[verdict];
}
