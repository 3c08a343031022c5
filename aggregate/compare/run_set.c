#include "aggregate/compare/run_set.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/compare/likeness.h"
#include "aggregate/compare/sample_size.h"
#include "aggregate/model/event_name.h"
#include "aggregate/names/stable_name.h"
#include "aggregate/view/groups.h"

enum { SAMPLES_OF_A_MEASUREMENT = 10000 };

void run_set_init(struct run_set *run_set)
{
    *run_set = (struct run_set){
        .view = {.profile = &run_set->profile, .options = &run_set->options, .unit = UNIT_UNKNOWN}};
    profile_init(&run_set->profile);
    tree_init(&run_set->view.tree);
}

void run_set_free(struct run_set *run_set)
{
    for (size_t i = 0; i < run_set->runs.count; i++)
        free(run_set->runs.items[i].stacks.items);
    free(run_set->runs.items);
    view_free(&run_set->view);
    profile_free(&run_set->profile);
}

/* Which description of a function to keep where the runs differ. Folded stacks have no modules, so
 * what an input with them says counts for more. */
static int authority_of(const struct shown_function *function)
{
    if (function->module)
        return function->own ? 4 : 3;
    if (function->kind == FRAME_GROUP)
        return 2;
    return function->own;
}

/* The name alone is the key, since the two builds may be files of different names. It is the bare
 * name, since whether a function has a namesake depends on what each run happened to sample. */
static frame_id adopt_function(struct run_set *run_set, const struct view *view,
                               const struct shown_function *from, bool is_thread)
{
    struct buffer text = {0};
    if (!is_thread)
        stable_name(span_of(from->bare_name), &text);
    else if (groups_name_is_label(&view->options->groups, from->name))
        buffer_add_text(&text, from->name); /* Its numbers are data, as in "status=404". */
    else
        stable_thread_name(span_of(from->bare_name), &text);
    const char *name = profile_text(&run_set->profile, buffer_span(&text));
    buffer_free(&text);

    struct shown_function adopted = {.name = name,
                                     .module = profile_copy_text(&run_set->profile, from->module),
                                     .kind = is_thread ? FRAME_GROUP : from->kind,
                                     .named = from->named,
                                     .own = from->own && !is_thread,
                                     .bare_name = name};
    struct shown_function *function =
        registry_intern(&run_set->view.frames.functions, &name, sizeof name, sizeof *function);
    if (!function->bare_name || authority_of(&adopted) > authority_of(function))
        *function = adopted;
    return frame_of(registry_index(function), false);
}

static void adopt_stacks(struct run_set *run_set, struct run *run, const struct view *view)
{
    const struct tree *tree = &view->tree;
    node_id *copies = alloc_zeroed(tree->count, sizeof *copies);
    frame_id *frames = alloc_zeroed(view->frames.functions.count, sizeof *frames); /* Plus 1. */
    struct tally *totals = tree_totals(tree);
    for (node_id id = 1; id < tree->count; id++) {
        const struct shown_function *function = view_function(view, id);
        node_id parent = tree->nodes[id].parent;
        frame_id *frame = &frames[registry_index(function)];
        bool is_thread = function->kind == FRAME_GROUP ||
                         (!parent && !function->module && tree->nodes[id].first_child &&
                          looks_like_thread(span_of(function->name)));
        if (!*frame)
            *frame = adopt_function(run_set, view, function, is_thread) + 1;
        copies[id] = tree_child(&run_set->view.tree, copies[parent], *frame - 1);
        if (!tally_is_empty(tree->self[id]))
            ARRAY_PUSH(run->stacks, (struct run_stack){copies[id], tree->self[id]});
        run->unnamed += function->named ? 0 : (double)tree->self[id].weight;
        if (function->kind == FRAME_GROUP && strcmp(function->name, TRUNCATED_FRAME) == 0)
            run->truncated += (double)totals[id].weight;
    }
    run->unnamed /= fmax((double)view->total.weight, 1);
    run->truncated /= fmax((double)view->total.weight, 1);
    free(totals);
    free(frames);
    free(copies);
}

static struct input adopt_input(struct run_set *run_set, const struct profile *profile)
{
    struct input input = profile_sum_of_inputs(profile);
    input.path = profile_copy_text(&run_set->profile, profile->inputs.items[0].path);
    input.format = profile->inputs.items[0].format;
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        input.facts[fact] =
            profile_copy_text(&run_set->profile, profile->inputs.items[0].facts[fact]);
    ARRAY_PUSH(run_set->profile.inputs, input);
    return input;
}

static bool adopt_event(struct run_set *run_set, const struct view *view, struct error *err)
{
    const char *name = view->event.name, *known = run_set->view.event.name;
    bool is_named = name && strcmp(name, UNNAMED_EVENT) != 0;
    if (is_named && known && !event_names_agree(name, known))
        return fail(err,
                    "its event is %s, but that of the runs before it is %s, and different events "
                    "cannot be compared",
                    name, known);
    if (is_named && !known)
        run_set->view.event.name = profile_copy_text(&run_set->profile, name);
    if (run_set->view.unit == UNIT_UNKNOWN ||
        (run_set->view.unit == UNIT_SAMPLES && view->unit != UNIT_UNKNOWN))
        run_set->view.unit = view->unit;
    return true;
}

bool run_set_add(struct run_set *run_set, enum side side, const struct view *view,
                 const struct notes *notes, struct error *err)
{
    if (!adopt_event(run_set, view, err))
        return false;
    notes_add_all(&run_set->profile.notes, notes);
    struct run run = {
        .side = side, .input = adopt_input(run_set, view->profile), .unit = view->unit};
    run.worth = pow(10, -(double)view->event.decimals);
    /* Waits, pages and a whole run's time are measured, not sampled, however few they are. */
    if (event_is_derived(view->event.name) || (run.input.blind_spots & BLIND_TO_STACKS))
        run.sample_weight = (double)view->total.weight / SAMPLES_OF_A_MEASUREMENT;
    else if (!view->total.samples && view->total.weight)
        run.sample_weight = sample_size_guess(&view->tree);
    run.total = run_amount(&run, view->total);
    if (view->event.name && event_unit(span_of(view->event.name)) == UNIT_NANOSECONDS)
        run.unsampled_ns =
            fmax((double)run.input.measures.cpu_ns - (double)view->event.total.weight, 0);
    adopt_stacks(run_set, &run, view);
    ARRAY_PUSH(run_set->runs, run);
    run_set->run_counts[side]++;
    return true;
}

/* By function, then side: the mean share of a run's weight that is in stacks through the function.
 * A recursive function is counted once for each of its frames. */
static double (*presence_of(const struct run_set *run_set))[SIDES]
{
    const struct tree *tree = &run_set->view.tree;
    double(*of_node)[SIDES] = alloc_zeroed(tree->count, sizeof *of_node);
    double(*of_function)[SIDES] =
        alloc_zeroed(run_set_function_count(run_set), sizeof *of_function);
    for (const struct run *run = run_set->runs.items;
         run < run_set->runs.items + run_set->runs.count; run++)
        for (size_t i = 0; run->total.weight > 0 && i < run->stacks.count; i++)
            of_node[run->stacks.items[i].node][run->side] +=
                run_amount(run, run->stacks.items[i].tally).weight / run->total.weight /
                (double)run_set->run_counts[run->side];
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
        for (enum side side = BASE; side < SIDES; side++) {
            of_node[tree->nodes[id].parent][side] += of_node[id][side];
            of_function[run_set_function_at(run_set, id)][side] += of_node[id][side];
        }
    }
    free(of_node);
    return of_function;
}

/* Where the two builds are programs of different names, so are their main threads, and no path
 * would match. Such a first frame is left out. */
static void drop_unmatched_roots(struct run_set *run_set)
{
    double(*presence)[SIDES] = presence_of(run_set);
    struct tree old = run_set->view.tree;
    node_id *copies = alloc_zeroed(old.count, sizeof *copies);
    bool *has_samples = alloc_zeroed(old.count, sizeof *has_samples);
    for (struct run *run = run_set->runs.items; run < run_set->runs.items + run_set->runs.count;
         run++)
        for (size_t i = 0; i < run->stacks.count; i++)
            has_samples[run->stacks.items[i].node] = true;
    tree_init(&run_set->view.tree);
    for (node_id id = 1; id < old.count; id++) {
        struct node node = old.nodes[id];
        const double *shares = presence[frame_function_index(node.key)];
        const struct shown_function *function = frames_function(&run_set->view.frames, node.key);
        bool may_be_thread =
            function->kind == FRAME_GROUP || (!function->module && !has_samples[id]);
        if (node.parent || !may_be_thread || fmin(shares[BASE], shares[HEAD]) > 0 ||
            shares[BASE] + shares[HEAD] < 0.5 || has_samples[id] ||
            strcmp(function->name, TRUNCATED_FRAME) == 0)
            copies[id] = tree_child(&run_set->view.tree, copies[node.parent], node.key);
    }
    for (struct run *run = run_set->runs.items; run < run_set->runs.items + run_set->runs.count;
         run++)
        for (size_t i = 0; i < run->stacks.count; i++)
            run->stacks.items[i].node = copies[run->stacks.items[i].node];
    tree_free(&old);
    free(has_samples);
    free(copies);
    free(presence);
}

/* Against a run with no stacks, every function of the others would seem to be new or gone. */
static void keep_only_totals(struct run_set *run_set)
{
    tree_free(&run_set->view.tree);
    tree_init(&run_set->view.tree);
    struct shown_function whole = {.bare_name = "[whole run]", .kind = FRAME_GROUP};
    node_id node = tree_child(&run_set->view.tree, TREE_TOP,
                              adopt_function(run_set, &run_set->view, &whole, false));
    for (size_t r = 0; r < run_set->runs.count; r++) {
        struct run *run = &run_set->runs.items[r];
        struct tally total = {0};
        for (size_t i = 0; i < run->stacks.count; i++)
            tally_add(&total, run->stacks.items[i].tally);
        run->stacks.count = 0;
        ARRAY_PUSH(run->stacks, (struct run_stack){node, total});
        run->truncated = 0;
    }
}

void run_set_finish(struct run_set *run_set)
{
    if (!run_set->view.event.name)
        run_set->view.event.name = profile_copy_text(&run_set->profile, UNNAMED_EVENT);
    run_set->totals_only = profile_sum_of_inputs(&run_set->profile).blind_spots & BLIND_TO_STACKS;
    likeness_match_units(run_set);
    likeness_match_work(run_set);
    likeness_warn(run_set);
    if (run_set->totals_only)
        keep_only_totals(run_set);
    else
        drop_unmatched_roots(run_set);
}

static double mean_share(const struct run_set *run_set, enum side side, bool of_unnamed)
{
    double sum = 0;
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const struct run *run = &run_set->runs.items[i];
        if (run->side == side)
            sum += of_unnamed ? run->unnamed : run->truncated;
    }
    return sum / (double)run_set->run_counts[side];
}

double run_set_unnamed(const struct run_set *run_set, enum side side)
{
    return mean_share(run_set, side, true);
}

double run_set_truncated(const struct run_set *run_set, enum side side)
{
    return mean_share(run_set, side, false);
}
