#include "aggregate/view/simplify.h"

#include <stdlib.h>

#include "aggregate/view/recursion.h"

static bool is_library(const struct shown_function *function)
{
    return !function->own && function->kind != FRAME_GROUP;
}

void simplify_libraries(const struct view *view, const struct tree *tree,
                        const struct tally *totals, struct tree *out, node_id *copies)
{
    struct surroundings {
        node_id copy;
        bool own_above, own_below, in_library;
    } *by_node = alloc_zeroed(tree->count, sizeof *by_node);
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--)
        by_node[tree->nodes[id].parent].own_below |=
            by_node[id].own_below || frames_function(&view->frames, tree->nodes[id].key)->own;

    uint64_t slight = by_node[TREE_TOP].own_below ? totals[TREE_TOP].weight / 100 : 0;
    tree_init(out);
    for (node_id id = 1; id < tree->count; id++) {
        const struct shown_function *function = frames_function(&view->frames, tree->nodes[id].key);
        struct surroundings *around = &by_node[id], parent = by_node[tree->nodes[id].parent];
        around->own_above = parent.own_above || function->own;
        around->in_library = is_library(function);
        bool hidden = around->in_library && parent.in_library &&
                      (around->own_above || around->own_below || totals[id].weight < slight);
        around->copy = hidden ? parent.copy : tree_child(out, parent.copy, tree->nodes[id].key);
        tree_count(out, around->copy, tree->self[id]);
        if (copies)
            copies[id] = around->copy;
    }
    free(by_node);
}

void simplify_recursion(const struct view *view, const struct tree *tree, struct tree *out,
                        node_id *copies)
{
    size_t count = frames_count(&view->frames);
    struct identity *identities = alloc_zeroed(count, sizeof *identities);
    for (frame_id frame = 0; frame < count; frame++)
        identities[frame] = (struct identity){frame_function_index(frame) + 1,
                                              frames_function(&view->frames, frame)->named};
    recursion_fold(tree, &(struct recursion_rules){.identities = identities, .key_count = count},
                   out, copies);
    free(identities);
}
