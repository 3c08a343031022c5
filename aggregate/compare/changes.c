#include "aggregate/compare/changes.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/model/walk.h"

/* Between runs that are not pairs, the machine alone can change the total by this percentage. */
static const double USUAL_GATE_TOTAL = 25;

enum attribution { SELF, TOTAL, CHARGED, ATTRIBUTIONS };

static void find_owners(const struct view *view, struct node_charge *charges)
{
    for (node_id id = 1; id < view->tree.count; id++) {
        node_id parent = view->tree.nodes[id].parent, above = charges[parent].owner;
        bool below_own = above && view_function(view, above)->own && !view_function(view, id)->own;
        charges[id].owner = below_own ? above : id;
        node_id first_library_call = charges[parent].call ? charges[parent].call : id;
        charges[id].call = below_own ? first_library_call : TREE_TOP;
    }
}

/* A recursive function counts once in its total. */
static struct amount *series_of_functions(const struct changes *changes, enum attribution by)
{
    const struct run_table *table = changes->table;
    uint32_t *keys = alloc_zeroed(table->view.tree.count, sizeof *keys);
    uint32_t *open_frames = alloc_zeroed(run_table_function_count(table), sizeof *open_frames);
    struct walk walk = walk_begin(&table->view.tree, NULL);
    while (walk_next(&walk)) {
        uint32_t key = run_table_function_at(table, by == CHARGED ? changes->nodes[walk.node].owner
                                                                  : walk.node);
        if (!walk.entering)
            open_frames[key]--;
        else
            keys[walk.node] = open_frames[key]++ && by == TOTAL ? NO_KEY : key;
    }
    walk_end(&walk);
    struct amount *series =
        run_table_series(table, keys, run_table_function_count(table), by == TOTAL);
    free(open_frames);
    free(keys);
    return series;
}

static double level_of(const struct run_table *table, const struct amount *series, size_t key)
{
    const struct amount *own = &series[key * table->count];
    return (run_table_mean(table, own, BASE).weight + run_table_mean(table, own, HEAD).weight) /
           SIDES;
}

/* Only what is half the threshold on average can have grown by all of it. Leaving out the rest
 * tells nothing of their direction, so the chance need not be shared with them. A total that is
 * mostly what is charged is the same test. */
static struct noise_model model_noise(const struct changes *changes, struct amount *const *series)
{
    const struct run_table *table = changes->table;
    size_t tests = 0;
    double own = 0, all = 0;
    for (size_t key = 0; key < run_table_function_count(table); key++) {
        const struct shown_function *function = table->view.frames.functions.items[key];
        double charged = level_of(table, series[CHARGED], key),
               total = level_of(table, series[TOTAL], key);
        tests += charged > changes->threshold / 2;
        tests += total > changes->threshold / 2 && total > charged * 1.25 &&
                 (function->own || charged > 0);
        own += function->own ? charged : 0;
        all += charged;
    }
    struct noise_model model = noise_model_of(table, series[CHARGED], changes->whole,
                                              tests ? tests : 1, changes->options->shares);
    model.own_share = all > 0 ? own / all : 0;
    return model;
}

/* Once the total of pairs has changed beyond doubt, what holds half of that is not one test of
 * many, and needs only to be a second witness. Between other runs the machine can move both. */
struct change changes_test_part(const struct changes *changes, const struct amount *series,
                                bool is_runtime)
{
    struct change whole = changes->whole,
                  part = noise_model_test(&changes->noise_model, series, is_runtime);
    if (!changes->options->shares && changes->table->experiment != RUNS_APART &&
        fabs(growth(whole)) > fmax(whole.noise, whole.before * changes->total_limit / 100) &&
        growth(part) / growth(whole) > 0.5)
        part.noise /= 2;
    return part;
}

static void test_functions(struct changes *changes, struct amount *const *series)
{
    const struct noise_model *model = &changes->noise_model;
    for (size_t key = 0, at = 0; key < run_table_function_count(changes->table);
         key++, at += changes->table->count) {
        const struct shown_function *function = changes->table->view.frames.functions.items[key];
        changes->functions[key] = (struct function_change){
            noise_model_test(model, &series[SELF][at], !function->own),
            noise_model_test(model, &series[TOTAL][at], !function->own),
            changes_test_part(changes, &series[CHARGED][at], !function->own)};
    }
}

static void weigh_nodes(struct changes *changes)
{
    const struct run_table *table = changes->table;
    struct amount *totals = alloc_zeroed(table->count, sizeof *totals);
    for (size_t r = 0; r < table->count; r++) {
        const struct run *run = &table->runs[r];
        double divisor = changes->noise_model.speeds.divisors[r] * (double)table->counts[run->side];
        totals[r] = run->total;
        for (size_t i = 0; i < run->stacks.count; i++) {
            struct node_charge *charge = &changes->nodes[table->node_of[run->stacks.items[i].node]];
            *(run->side == BASE ? &charge->before : &charge->after) +=
                run_amount(run, run->stacks.items[i].tally).weight / divisor;
        }
    }
    changes->scaled = noise_model_test(&changes->noise_model, totals, false);
    free(totals);
}

struct change changes_whole_without(const struct changes *changes, const uint32_t *keys)
{
    const struct run_table *table = changes->table;
    struct amount *series =
        keys ? run_table_series(table, keys, 1, false) : alloc_zeroed(table->count, sizeof *series);
    for (size_t r = 0; r < table->count; r++) {
        struct measures measures = table->runs[r].input.measures;
        struct amount all = table->runs[r].total;
        if (changes->is_whole_measured)
            all = (struct amount){(double)measures.cpu_ns * run_table_work_factor(table, measures),
                                  0};
        series[r] = (struct amount){all.weight - series[r].weight, all.samples};
    }
    struct test test = test_for(table, QUANTITY_TOTAL, table->counts, 1);
    struct change change = test_series(&test, series);
    free(series);
    return change;
}

struct changes changes_test(const struct run_table *table, const struct compare_options *options)
{
    struct changes changes = {
        .table = table,
        .options = options,
        .functions = alloc_zeroed(run_table_function_count(table), sizeof *changes.functions),
        .nodes = alloc_zeroed(table->view.tree.count, sizeof *changes.nodes),
        .is_whole_measured = !options->shares};
    for (const struct run *run = table->runs; run < table->runs + table->count; run++)
        changes.is_whole_measured &= run->is_all_cpu_time && run->input.measures.cpu_ns;
    changes.whole = changes_whole_without(&changes, NULL);
    changes.threshold = changes.whole.before * options->threshold / 100;
    double usual_limit =
        fmax(options->threshold, table->experiment == RUNS_APART ? USUAL_GATE_TOTAL : 0);
    changes.total_limit = isnan(options->gate_total) ? usual_limit : options->gate_total;
    find_owners(&table->view, changes.nodes);
    struct amount *series[ATTRIBUTIONS];
    for (enum attribution by = SELF; by < ATTRIBUTIONS; by++)
        series[by] = series_of_functions(&changes, by);
    changes.noise_model = model_noise(&changes, series);
    test_functions(&changes, series);
    for (enum attribution by = SELF; by < ATTRIBUTIONS; by++)
        free(series[by]);
    weigh_nodes(&changes);
    return changes;
}

void changes_free(struct changes *changes)
{
    free(changes->noise_model.speeds.divisors);
    free(changes->functions);
    free(changes->nodes);
}
