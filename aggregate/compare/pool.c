#include "aggregate/compare/pool.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/compare/likeness.h"
#include "aggregate/compare/sample_size.h"
#include "aggregate/names/stable_name.h"

enum { SAMPLES_OF_A_MEASUREMENT = 10000 };

void pool_init(struct pool *pool)
{
    *pool = (struct pool){
        .view = {.profile = &pool->profile, .options = &pool->options, .unit = UNIT_UNKNOWN}};
    profile_init(&pool->profile);
    labels_init(&pool->view.labels, &pool->profile, &pool->options);
    tree_init(&pool->view.tree);
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->runs.count; i++)
        free(pool->runs.items[i].stacks.items);
    free(pool->runs.items);
    view_free(&pool->view);
    profile_free(&pool->profile);
}

static const char *adopt_text(struct pool *pool, const char *text)
{
    return text ? profile_text(&pool->profile, span_of(text)) : NULL;
}

/* The name alone is the key, since the two builds may be files of different names. Folded stacks
 * have no modules, so what an input with them says of a function counts for more. */
static label_id adopt_function(struct pool *pool, const struct function *from, bool is_thread)
{
    struct buffer text = {0};
    (is_thread ? stable_thread_name : stable_name)(span_of(from->name), &text);
    const char *name = profile_text(&pool->profile, buffer_span(&text));
    buffer_free(&text);

    struct function *function =
        registry_intern(&pool->view.labels.functions, &name, sizeof name, sizeof *function);
    bool knows_more = from->module ? !function->module || (from->own && !function->own)
                                   : is_thread && !function->module;
    if (!function->raw_name || knows_more)
        *function = (struct function){.name = name,
                                      .module = adopt_text(pool, from->module),
                                      .kind = is_thread ? FRAME_GROUP : from->kind,
                                      .named = from->named,
                                      .own = from->own && !is_thread,
                                      .raw_name = name};
    return registry_index(function) * 2;
}

static void adopt_stacks(struct pool *pool, struct run *run, const struct view *view)
{
    const struct tree *tree = &view->tree;
    node_id *places = alloc_zeroed(tree->count, sizeof *places);
    label_id *labels = alloc_zeroed(view->labels.functions.count, sizeof *labels); /* Plus 1. */
    struct tally *totals = tree_totals(tree);
    for (node_id id = 1; id < tree->count; id++) {
        const struct function *function = view_function(view, id);
        node_id parent = tree->nodes[id].parent;
        label_id *label = &labels[registry_index(function)];
        bool is_thread = function->kind == FRAME_GROUP ||
                         (!parent && !function->module && tree->nodes[id].first_child &&
                          looks_like_thread(span_of(function->name)));
        if (!*label)
            *label = adopt_function(pool, function, is_thread) + 1;
        places[id] = tree_child(&pool->view.tree, places[parent], *label - 1);
        if (!tally_is_empty(tree->self[id]))
            ARRAY_PUSH(run->stacks, (struct run_stack){places[id], tree->self[id]});
        run->unnamed += function->named ? 0 : (double)tree->self[id].weight;
        if (function->kind == FRAME_GROUP && strcmp(function->name, TRUNCATED_FRAME) == 0)
            run->truncated += (double)totals[id].weight;
    }
    run->unnamed /= fmax((double)view->total.weight, 1);
    run->truncated /= fmax((double)view->total.weight, 1);
    free(totals);
    free(labels);
    free(places);
}

static struct input adopt_input(struct pool *pool, const struct profile *profile)
{
    struct input input = profile_sum_of_inputs(profile);
    input.path = adopt_text(pool, profile->inputs.items[0].path);
    input.format = profile->inputs.items[0].format;
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        input.facts[fact] = adopt_text(pool, profile->inputs.items[0].facts[fact]);
    for (size_t i = 0; i < profile->notes.count; i++) {
        struct note note = profile->notes.items[i];
        profile_add_note(&pool->profile,
                         (struct note){adopt_text(pool, note.subject), adopt_text(pool, note.text),
                                       adopt_text(pool, note.quote), note.is_warning});
    }
    ARRAY_PUSH(pool->profile.inputs, input);
    return input;
}

static bool adopt_event(struct pool *pool, const struct view *view, struct error *err)
{
    const char *name = view->event.name, *known = pool->view.event.name;
    bool is_named = name && strcmp(name, UNNAMED_EVENT) != 0;
    if (is_named && known && !event_names_agree(name, known))
        return fail(err,
                    "its event is %s, but that of the runs before it is %s, and different events "
                    "cannot be compared",
                    name, known);
    if (is_named && !known)
        pool->view.event.name = adopt_text(pool, name);
    if (pool->view.unit == UNIT_UNKNOWN ||
        (pool->view.unit == UNIT_SAMPLES && view->unit != UNIT_UNKNOWN))
        pool->view.unit = view->unit;
    return true;
}

bool pool_add(struct pool *pool, enum side side, const struct view *view, struct error *err)
{
    if (!adopt_event(pool, view, err))
        return false;
    struct run run = {.side = side, .input = adopt_input(pool, view->profile), .unit = view->unit};
    run.worth = pow(10, -(double)view->event.decimals);
    /* Waits and pages are measured, not sampled, however few they are. */
    if (event_is_derived(view->event.name))
        run.sample_weight = (double)view->total.weight / SAMPLES_OF_A_MEASUREMENT;
    else if (!view->total.samples && view->total.weight)
        run.sample_weight = sample_size_guess(&view->tree);
    run.total = run_amount(&run, view->total);
    adopt_stacks(pool, &run, view);
    ARRAY_PUSH(pool->runs, run);
    pool->run_counts[side]++;
    return true;
}

/* By function, then side: the share of the side's runs that is in stacks through it, more or less.
 */
static double (*presence_of(const struct pool *pool))[SIDES]
{
    const struct tree *tree = &pool->view.tree;
    double(*of_node)[SIDES] = alloc_zeroed(tree->count, sizeof *of_node);
    double(*of_function)[SIDES] = alloc_zeroed(pool_function_count(pool), sizeof *of_function);
    for (const struct run *run = pool->runs.items; run < pool->runs.items + pool->runs.count; run++)
        for (size_t i = 0; run->total.weight > 0 && i < run->stacks.count; i++)
            of_node[run->stacks.items[i].node][run->side] +=
                run_amount(run, run->stacks.items[i].tally).weight / run->total.weight /
                (double)pool->run_counts[run->side];
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
        for (enum side side = BASE; side < SIDES; side++) {
            of_node[tree->nodes[id].parent][side] += of_node[id][side];
            of_function[pool_function_at(pool, id)][side] += of_node[id][side];
        }
    }
    free(of_node);
    return of_function;
}

/* Where the two builds are programs of different names, so are their main threads, and no path
 * would match. Such a first frame is left out. */
static void drop_unmatched_roots(struct pool *pool)
{
    double(*presence)[SIDES] = presence_of(pool);
    struct tree old = pool->view.tree;
    node_id *places = alloc_zeroed(old.count, sizeof *places);
    bool *has_samples = alloc_zeroed(old.count, sizeof *has_samples);
    for (struct run *run = pool->runs.items; run < pool->runs.items + pool->runs.count; run++)
        for (size_t i = 0; i < run->stacks.count; i++)
            has_samples[run->stacks.items[i].node] = true;
    tree_init(&pool->view.tree);
    for (node_id id = 1; id < old.count; id++) {
        struct node node = old.nodes[id];
        const double *shares = presence[node.key / 2];
        const struct function *function = labels_function(&pool->view.labels, node.key);
        bool may_be_thread =
            function->kind == FRAME_GROUP || (!function->module && !has_samples[id]);
        if (node.parent || !may_be_thread || fmin(shares[BASE], shares[HEAD]) > 0 ||
            shares[BASE] + shares[HEAD] < 0.5 || has_samples[id] ||
            strcmp(function->name, TRUNCATED_FRAME) == 0)
            places[id] = tree_child(&pool->view.tree, places[node.parent], node.key);
    }
    for (struct run *run = pool->runs.items; run < pool->runs.items + pool->runs.count; run++)
        for (size_t i = 0; i < run->stacks.count; i++)
            run->stacks.items[i].node = places[run->stacks.items[i].node];
    tree_free(&old);
    free(has_samples);
    free(places);
    free(presence);
}

void pool_finish(struct pool *pool)
{
    if (!pool->view.event.name)
        pool->view.event.name = adopt_text(pool, UNNAMED_EVENT);
    likeness_match_units(pool);
    likeness_warn(pool);
    drop_unmatched_roots(pool);
}

static double mean_of(const struct pool *pool, enum side side, bool unnamed)
{
    double sum = 0;
    for (const struct run *run = pool->runs.items; run < pool->runs.items + pool->runs.count; run++)
        sum += run->side != side ? 0 : unnamed ? run->unnamed : run->truncated;
    return sum / (double)pool->run_counts[side];
}

double pool_unnamed(const struct pool *pool, enum side side)
{
    return mean_of(pool, side, true);
}

double pool_truncated(const struct pool *pool, enum side side)
{
    return mean_of(pool, side, false);
}
