#include "aggregate/totals/call_search.h"

#include <stdlib.h>

#include "aggregate/names/languages.h"
#include "aggregate/names/stable_name.h"
#include "aggregate/totals/fan_out.h"

/* A function on this share of all stacks is the program's trunk, and explains nothing, if it has a
 * callee that is worth a line. */
static const double TRUNK_SHARE = 0.5, NOTABLE_SHARE = 0.05;

/* A function holds a spot's weight if this much of that passes through it. */
static const double HELD_SHARE = 0.9;

struct search {
    const struct view *view;
    bool *open;       /* By node: its stacks are in no spot yet. */
    uint64_t *totals; /* By node: of the open stacks. */
    /* By function. One that spans may stand for all that it calls. */
    bool *named, *spans;
    uint64_t *whole; /* By function: its total over all stacks. */
    /* By node: the function that its stacks are said to end in, plus 1; or 0. */
    uint32_t *ends_in;
    struct call_index index; /* Of the named functions. */
};

static uint32_t function_at(const struct search *search, node_id id)
{
    return frame_function_index(search->view->tree.nodes[id].key);
}

static const struct shown_function *shown(const struct search *search, size_t function)
{
    return search->view->frames.functions.items[function];
}

/* With NULL, of all stacks. */
static void add_up(struct search *search, const bool *chosen)
{
    const struct tree *tree = &search->view->tree;
    memset(search->totals, 0, tree->count * sizeof *search->totals);
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
        search->totals[id] += !chosen || chosen[id] ? tree_self(tree, id).weight : 0;
        search->totals[tree->nodes[id].parent] += search->totals[id];
    }
}

/* A frame such as the JVM's Interpreter stands for many functions, as one with no name does. */
static bool tells_of_its_callees(const struct shown_function *function)
{
    bool is_stub = function->role == RUNTIME_HOST && java_is_stub(span_of(function->name));
    return function->named && function->kind != FRAME_GROUP && !is_stub &&
           !is_entry_point(span_of(function->name));
}

static void classify_functions(struct search *search)
{
    const struct view *view = search->view;
    size_t count = view->frames.functions.count;
    for (size_t i = 0; i < count; i++)
        search->named[i] = tells_of_its_callees(shown(search, i));
    call_index_build(&search->index, view, search->named);
    add_up(search, NULL);
    struct fan_out *fan_outs = fan_outs_of(&search->index, search->totals);
    double all = (double)view->total.weight;
    for (size_t i = 0; i < count; i++) {
        bool is_trunk = (double)fan_outs[i].total > TRUNK_SHARE * all &&
                        (double)fan_outs[i].to_callee >= NOTABLE_SHARE * all;
        search->spans[i] = search->named[i] && !is_trunk;
        search->whole[i] = fan_outs[i].total;
    }
    free(fan_outs);
}

/* Code with no name is charged to its nearest named caller, if there is one. */
static void find_ends(struct search *search)
{
    const struct tree *tree = &search->view->tree;
    for (node_id id = 1; id < tree->count; id++) {
        uint32_t function = function_at(search, id),
                 above = search->ends_in[tree->nodes[id].parent];
        const struct shown_function *frame = shown(search, function);
        bool is_charged_above =
            frame->kind == FRAME_GROUP || (!frame->named && above && search->named[above - 1]);
        search->ends_in[id] = is_charged_above ? above : function + 1;
    }
}

/* The function at which the most weight ends or scatters: its total, less that of its heaviest
 * callee. Returns the number of functions if there is none. */
static size_t find_widest(struct search *search)
{
    const struct tree *tree = &search->view->tree;
    size_t count = search->view->frames.functions.count, best = count;
    add_up(search, search->open);
    struct fan_out *fan_outs = fan_outs_of(&search->index, search->totals);
    uint64_t *scores = alloc_zeroed(count + 1, sizeof *scores);
    for (node_id id = 1; id < tree->count; id++)
        if (search->open[id] && search->ends_in[id])
            scores[search->ends_in[id] - 1] += tree_self(tree, id).weight;
    for (size_t i = 0; i < count; i++) {
        uint64_t scattered = search->spans[i] ? fan_outs[i].total - fan_outs[i].to_callee : 0;
        scores[i] = scattered > scores[i] ? scattered : scores[i];
        if (scores[i] > scores[best] ||
            (scores[i] && scores[i] == scores[best] &&
             shown_function_compare(shown(search, i), shown(search, best)) < 0))
            best = i;
    }
    free(scores);
    free(fan_outs);
    return best;
}

/* By node: whether its stacks are open, and would be in the function's spot. */
static bool *stacks_of(const struct search *search, size_t function)
{
    const struct tree *tree = &search->view->tree;
    bool *inside = alloc_zeroed(tree->count, sizeof *inside);
    for (node_id id = 1; id < tree->count; id++)
        inside[id] = search->spans[function]
                         ? inside[tree->nodes[id].parent] || function_at(search, id) == function
                         : search->ends_in[id] == function + 1;
    for (node_id id = 1; id < tree->count; id++)
        inside[id] &= search->open[id];
    return inside;
}

/* Weight that scatters may meet again further down. Of the functions that hold the weight of this
 * one, returns the one that is first entered at the greatest mean depth. */
static size_t deepen(struct search *search, size_t function)
{
    size_t count = search->view->frames.functions.count, best = function;
    struct reach {
        double weight, weighed_depth;
    } *reaches = alloc_zeroed(count, sizeof *reaches);
    bool *inside = stacks_of(search, function);
    add_up(search, inside);
    for (node_id id = 1; id < search->view->tree.count; id++) {
        uint32_t depth = search->index.first_depths[id];
        if (depth && search->totals[id]) {
            reaches[function_at(search, id)].weight += (double)search->totals[id];
            reaches[function_at(search, id)].weighed_depth += (double)search->totals[id] * depth;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (search->spans[i] && reaches[i].weight >= HELD_SHARE * reaches[function].weight &&
            reaches[i].weighed_depth / reaches[i].weight >
                reaches[best].weighed_depth / reaches[best].weight)
            best = i;
    free(inside);
    free(reaches);
    return best;
}

static struct hot_spot take_spot(struct search *search, size_t function)
{
    const struct tree *tree = &search->view->tree;
    struct hot_spot spot = {.function = shown(search, function)};
    bool *inside = stacks_of(search, function);
    uint64_t ending = 0;
    for (node_id id = 1; id < tree->count; id++) {
        if (!inside[id])
            continue;
        tally_add(&spot.tally, tree_self(tree, id));
        ending += search->ends_in[id] == function + 1 ? tree_self(tree, id).weight : 0;
        search->open[id] = false;
    }
    free(inside);
    double weight = (double)spot.tally.weight;
    spot.kind = (double)ending >= HELD_SHARE * weight ? HOT_IN : HOT_UNDER;
    spot.is_rest = spot.kind == HOT_UNDER && weight < HELD_SHARE * (double)search->whole[function];
    return spot;
}

void call_search(const struct view *view, bool *open, size_t most, struct hot_spots *spots)
{
    size_t nodes = view->tree.count, functions = view->frames.functions.count;
    struct search search = {.view = view,
                            .totals = alloc_zeroed(nodes, sizeof *search.totals),
                            .named = alloc_zeroed(functions, sizeof *search.named),
                            .spans = alloc_zeroed(functions, sizeof *search.spans),
                            .whole = alloc_zeroed(functions, sizeof *search.whole),
                            .ends_in = alloc_zeroed(nodes, sizeof *search.ends_in)};
    search.open = open;
    classify_functions(&search);
    find_ends(&search);
    for (size_t widest; most-- > 0 && (widest = find_widest(&search)) < functions;)
        ARRAY_PUSH(*spots,
                   take_spot(&search, search.spans[widest] ? deepen(&search, widest) : widest));
    call_index_free(&search.index);
    free(search.totals);
    free(search.named);
    free(search.spans);
    free(search.whole);
    free(search.ends_in);
}
