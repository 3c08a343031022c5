#include "aggregate/compare/steps.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/model/walk.h"

static void find_owners(struct comparison *comparison)
{
    const struct view *view = &comparison->pool->view;
    struct place *places = comparison->places;
    for (node_id id = 1; id < view->tree.count; id++) {
        node_id parent = view->tree.nodes[id].parent, above = places[parent].owner;
        bool below_own = above && view_function(view, above)->own && !view_function(view, id)->own;
        places[id].owner = below_own ? above : id;
        places[id].call = !below_own ? TREE_TOP : places[parent].call ? places[parent].call : id;
    }
}

static void weigh_places(struct comparison *comparison)
{
    const struct pool *pool = comparison->pool;
    for (size_t r = 0; r < pool->runs.count; r++) {
        const struct run *run = &pool->runs.items[r];
        double divisor =
            comparison->yardstick.speeds.divisors[r] * (double)pool->run_counts[run->side];
        for (size_t i = 0; i < run->stacks.count; i++) {
            struct place *place = &comparison->places[run->stacks.items[i].node];
            *(run->side == BASE ? &place->before : &place->after) +=
                run_amount(run, run->stacks.items[i].tally).weight / divisor;
        }
    }
}

/* A graph's widths are those of both sides together, so that what only one has is there too. */
static void weigh_view(struct comparison *comparison)
{
    const double resolution = 1e12;
    struct view *view = &comparison->pool->view;
    double whole = comparison->scaled.before + comparison->scaled.after;
    view->total = (struct tally){0};
    for (node_id id = 1; whole > 0 && id < view->tree.count; id++) {
        struct place place = comparison->places[id];
        view->tree.self[id].weight =
            (uint64_t)ceil((place.before + place.after) / whole * resolution);
        tally_add(&view->total, view->tree.self[id]);
    }
}

enum measure { SELF, TOTAL, CHARGED, MEASURES };

static struct series_table measure_functions(const struct comparison *comparison,
                                             enum measure measure)
{
    const struct pool *pool = comparison->pool;
    uint32_t *keys = alloc_zeroed(pool->view.tree.count, sizeof *keys);
    uint32_t *open_frames = alloc_zeroed(pool_function_count(pool), sizeof *open_frames);
    struct walk walk = walk_begin(&pool->view.tree, NULL);
    while (walk_next(&walk)) {
        uint32_t key = pool_function_at(
            pool, measure == CHARGED ? comparison->places[walk.node].owner : walk.node);
        if (!walk.entering)
            open_frames[key]--;
        else
            keys[walk.node] = open_frames[key]++ && measure == TOTAL ? NO_KEY : key;
    }
    walk_end(&walk);
    struct series_table table =
        series_measure(pool, keys, pool_function_count(pool), measure == TOTAL);
    free(open_frames);
    free(keys);
    return table;
}

static struct change measure_stacks(const struct comparison *comparison, bool only_outside)
{
    const struct view *view = &comparison->pool->view;
    uint32_t *keys = alloc_zeroed(view->tree.count, sizeof *keys);
    for (node_id id = 1; only_outside && id < view->tree.count; id++)
        keys[id] = view_function(view, comparison->places[id].owner)->own ? NO_KEY : 0;
    struct series_table table = series_measure(comparison->pool, keys, 1, false);
    struct change change = yardstick_measure(&comparison->yardstick, table.amounts);
    free(table.amounts);
    free(keys);
    return change;
}

/* Stacks with none of the program's code are mostly a runtime's collector and compiler. How much
 * those do, and on which thread, differs even between runs that are otherwise alike. */
static void allow_for_runtime(const struct comparison *comparison, struct change *change)
{
    double total = comparison->yardstick.total, outside = comparison->outside.before;
    if (outside < 0.8 * total && change->before > 0)
        change->noise = hypot(hypot(change->noise, fmin(change->before, change->after) / 2),
                              fmin(outside / 4, total / 25));
}

static void fill_rows(struct comparison *comparison, const struct series_table *tables)
{
    for (size_t key = 0; key < pool_function_count(comparison->pool); key++) {
        struct row *row = &comparison->rows[key];
        row->function = comparison->pool->view.labels.functions.items[key];
        row->self = yardstick_measure(&comparison->yardstick, series_at(&tables[SELF], key));
        row->total = yardstick_measure(&comparison->yardstick, series_at(&tables[TOTAL], key));
        row->charged = yardstick_measure(&comparison->yardstick, series_at(&tables[CHARGED], key));
        if (!row->function->own && row->charged.before + row->charged.after > 0)
            allow_for_runtime(comparison, &row->charged);
        if (!row->function->own)
            allow_for_runtime(comparison, &row->total);
        if (has_grown(row_change(row)) || has_shrunk(row_change(row)))
            row->status = status_of(row, row_change(row));
    }
}

void comparison_build(struct comparison *comparison, struct pool *pool,
                      const struct compare_options *options)
{
    *comparison = (struct comparison){
        .pool = pool,
        .options = options,
        .rows = alloc_zeroed(pool_function_count(pool), sizeof *comparison->rows),
        .places = alloc_zeroed(pool->view.tree.count, sizeof *comparison->places),
    };
    find_owners(comparison);
    struct series_table tables[MEASURES];
    for (enum measure measure = SELF; measure < MEASURES; measure++)
        tables[measure] = measure_functions(comparison, measure);
    yardstick_build(&comparison->yardstick, pool, &tables[CHARGED], &tables[TOTAL],
                    options->threshold / 100, options->shares);
    comparison->outside = measure_stacks(comparison, true);
    fill_rows(comparison, tables);
    for (enum measure measure = SELF; measure < MEASURES; measure++)
        free(tables[measure].amounts);
    weigh_places(comparison);
    comparison->whole = yardstick_measure_whole(&comparison->yardstick);
    comparison->scaled = measure_stacks(comparison, false);
    weigh_view(comparison);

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
    yardstick_free(&comparison->yardstick);
    free(comparison->rows);
    free(comparison->places);
}

struct checks comparison_check(const struct comparison *comparison,
                               const struct check_options *limits)
{
    const struct pool *pool = comparison->pool;
    double *weights = alloc_zeroed(pool->view.tree.count, sizeof *weights);
    for (node_id id = 0; id < pool->view.tree.count; id++)
        weights[id] = comparison->places[id].after;
    struct checks checks = checks_run(limits, &pool->view, weights,
                                      fmax(pool_unnamed(pool, BASE), pool_unnamed(pool, HEAD)));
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
