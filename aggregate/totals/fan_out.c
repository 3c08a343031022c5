#include "aggregate/totals/fan_out.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"

struct indexed_call {
    uint32_t caller, callee;
    bool open; /* It is on the stack being walked. */
};

/* By node: the function of the nearest counted frame above it, plus 1; or 0. */
static uint32_t *find_callers(const struct tree *tree, const bool *counted)
{
    uint32_t *callers = alloc_zeroed(tree->count, sizeof *callers);
    for (node_id id = 1; id < tree->count; id++) {
        node_id parent = tree->nodes[id].parent;
        uint32_t above = frame_function_index(tree->nodes[parent].key);
        callers[id] = parent && counted[above] ? above + 1 : callers[parent];
    }
    return callers;
}

static uint32_t number_call(struct call_index *index, struct flat_table *numbers, uint32_t caller,
                            uint32_t callee)
{
    uint64_t key = (uint64_t)caller << 32 | callee;
    uint32_t number = flat_table_get(numbers, key);
    if (number)
        return number;
    ARRAY_PUSH(index->calls, (struct indexed_call){caller, callee, false});
    flat_table_put(numbers, key, (uint32_t)index->calls.count);
    return (uint32_t)index->calls.count;
}

void call_index_build(struct call_index *index, const struct view *view, const bool *counted)
{
    const struct tree *tree = &view->tree;
    *index =
        (struct call_index){.view = view,
                            .first_depths = alloc_zeroed(tree->count, sizeof *index->first_depths),
                            .first_calls = alloc_zeroed(tree->count, sizeof *index->first_calls)};
    bool *open = alloc_zeroed(view->frames.functions.count, sizeof *open);
    uint32_t *callers = find_callers(tree, counted);
    struct flat_table numbers = {0};
    struct walk walk = walk_begin(tree, NULL);
    while (walk_next(&walk)) {
        uint32_t function = frame_function_index(tree->nodes[walk.node].key),
                 caller = callers[walk.node];
        uint32_t *first_call = &index->first_calls[walk.node];
        if (!counted[function])
            continue;
        /* Only a first frame marks its function or call as open, and so only that unmarks it. */
        if (!walk.entering) {
            open[function] &= !index->first_depths[walk.node];
            if (*first_call)
                index->calls.items[*first_call - 1].open = false;
            continue;
        }
        index->first_depths[walk.node] = open[function] ? 0 : walk.depth;
        open[function] = true;
        uint32_t call = caller && caller - 1 != function
                            ? number_call(index, &numbers, caller - 1, function)
                            : 0;
        if (call && !index->calls.items[call - 1].open) {
            index->calls.items[call - 1].open = true;
            *first_call = call;
        }
    }
    walk_end(&walk);
    flat_table_free(&numbers);
    free(callers);
    free(open);
}

void call_index_free(struct call_index *index)
{
    free(index->first_depths);
    free(index->first_calls);
    free(index->calls.items);
}

struct fan_out *fan_outs_of(const struct call_index *index, const uint64_t *totals)
{
    const struct view *view = index->view;
    struct fan_out *fan_outs = alloc_zeroed(view->frames.functions.count, sizeof *fan_outs);
    uint64_t *weights = alloc_zeroed(index->calls.count + 1, sizeof *weights);
    for (node_id id = 1; id < view->tree.count; id++) {
        if (index->first_depths[id])
            fan_outs[frame_function_index(view->tree.nodes[id].key)].total += totals[id];
        weights[index->first_calls[id]] += totals[id];
    }
    for (size_t i = 0; i < index->calls.count; i++) {
        const struct shown_function *callee =
            view->frames.functions.items[index->calls.items[i].callee];
        struct fan_out *caller = &fan_outs[index->calls.items[i].caller];
        bool wins_tie = weights[i + 1] == caller->to_callee && caller->callee &&
                        shown_function_compare(callee, caller->callee) < 0;
        if (weights[i + 1] > caller->to_callee || wins_tie)
            *caller = (struct fan_out){caller->total, weights[i + 1], callee};
    }
    free(weights);
    return fan_outs;
}

bool *fan_out_find_relays(const struct view *view)
{
    const struct registry *functions = &view->frames.functions;
    uint64_t *totals = alloc_zeroed(view->tree.count, sizeof *totals);
    for (node_id id = 0; id < view->tree.count; id++)
        totals[id] = view->totals[id].weight;
    bool *marks = alloc_zeroed(functions->count, sizeof *marks);
    for (size_t i = 0; i < functions->count; i++)
        marks[i] = ((const struct shown_function *)functions->items[i])->kind != FRAME_GROUP;
    struct call_index index;
    call_index_build(&index, view, marks);
    struct fan_out *fan_outs = fan_outs_of(&index, totals);
    call_index_free(&index);
    for (size_t i = 0; i < functions->count; i++) {
        const struct shown_function *function = functions->items[i];
        struct fan_out out = fan_outs[i];
        marks[i] = out.callee && out.to_callee >= out.total - out.total / 50 &&
                   (!function->own || out.callee->own);
    }
    free(fan_outs);
    free(totals);
    return marks;
}
