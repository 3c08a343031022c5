#include "render/page/thinning.h"

#include <stdlib.h>

/* The functions keep their indexes. Returns the frame that stands for omitted ones. */
static frame_id copy_functions(const struct frames *from, struct frames *to)
{
    const struct shown_function omitted = {
        .name = OMITTED_FRAMES, .named = true, .bare_name = OMITTED_FRAMES};
    for (size_t i = 0; i <= from->functions.count; i++) {
        const struct shown_function *function =
            i < from->functions.count ? from->functions.items[i] : &omitted;
        struct shown_function *copy = registry_intern(
            &to->functions, function, offsetof(struct shown_function, named), sizeof *copy);
        *copy = *function;
    }
    return frame_of((uint32_t)from->functions.count, false);
}

/* By function. */
static uint64_t *self_weights(const struct view *view)
{
    uint64_t *weights = alloc_zeroed(view->frames.functions.count, sizeof *weights);
    for (node_id id = 1; id < view->tree.count; id++)
        weights[frame_function_index(view->tree.nodes[id].key)] +=
            tree_self(&view->tree, id).weight;
    return weights;
}

/* Returns by node where the stacks that end there went. `kept` is told the same of the frames that
 * stay. */
static node_id *copy_stacks(const struct page_event *whole, uint64_t least_weight, frame_id omitted,
                            struct tree *to, node_id *kept)
{
    const struct tree *tree = &whole->view->tree;
    uint64_t *selves = self_weights(whole->view);
    node_id *ends = alloc_zeroed(tree->count, sizeof *ends),
            *hosts = alloc_zeroed(tree->count, sizeof *hosts);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        bool is_kept = whole->view->totals[id].weight >= least_weight;
        kept[id] = is_kept ? tree_child(to, kept[node.parent], node.key) : TREE_TOP;
        ends[id] = hosts[id] = is_kept ? kept[id] : hosts[node.parent];
        if (!is_kept && !tally_is_empty(tree_self(tree, id))) {
            bool keeps_leaf = selves[frame_function_index(node.key)] >= least_weight;
            bool is_next = kept[node.parent] || node.parent == TREE_TOP;
            ends[id] = keeps_leaf && is_next ? ends[id] : tree_child(to, ends[id], omitted);
            ends[id] = keeps_leaf ? tree_child(to, ends[id], node.key) : ends[id];
        }
        tree_count(to, ends[id], tree_self(tree, id));
    }
    free(hosts);
    free(selves);
    return ends;
}

static struct page_function *copy_figures(const struct page_event *whole, const node_id *kept)
{
    const struct tree *tree = &whole->view->tree;
    size_t count = whole->view->frames.functions.count;
    struct page_function *functions = alloc_zeroed(count + 1, sizeof *functions);
    for (size_t i = 0; i < count; i++)
        functions[i] = (struct page_function){.self_mark = whole->functions[i].self_mark,
                                              .total_mark = whole->functions[i].total_mark};
    for (node_id id = 1; id < tree->count; id++) {
        uint32_t function = frame_function_index(tree->nodes[id].key);
        if (!kept[id])
            functions[function] = whole->functions[function];
    }
    return functions;
}

void thinned_event_make(struct thinned_event *thinned, const struct page_event *whole,
                        uint64_t least_weight)
{
    const struct view *from = whole->view;
    struct view *view = &thinned->view;
    struct page_event *event = &thinned->event;
    *view = (struct view){.profile = from->profile,
                          .options = from->options,
                          .event = from->event,
                          .unit = from->unit,
                          .total = from->total};
    tree_init(&view->tree);
    frame_id omitted = copy_functions(&from->frames, &view->frames);
    node_id *kept = alloc_zeroed(from->tree.count, sizeof *kept);
    node_id *ends = copy_stacks(whole, least_weight, omitted, &view->tree, kept);

    *event = *whole;
    event->view = view;
    event->is_thinned = true;
    event->functions = copy_figures(whole, kept);
    view->totals = tree_totals(&view->tree);
    event->cells.items =
        alloc_copy(whole->cells.items, whole->cells.count * sizeof *whole->cells.items);
    for (size_t i = 0; i < event->cells.count; i++)
        event->cells.items[i].node = ends[event->cells.items[i].node];
    event->node_marks =
        whole->node_marks ? alloc_zeroed(view->tree.count, sizeof *event->node_marks) : NULL;
    for (node_id id = 0; event->node_marks && id < from->tree.count; id++)
        if (kept[id] || id == TREE_TOP)
            event->node_marks[kept[id]] = whole->node_marks[id];
    free(ends);
    free(kept);
}

void thinned_event_free(struct thinned_event *thinned)
{
    free(thinned->view.totals);
    free(thinned->event.functions);
    free(thinned->event.cells.items);
    free(thinned->event.node_marks);
    tree_free(&thinned->view.tree);
    registry_free(&thinned->view.frames.functions);
}
