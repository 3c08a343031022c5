#include "aggregate/view/simplify.h"

#include <stdlib.h>

#include "aggregate/view/recursion.h"

static bool is_library(const struct function *function)
{
    return !function->own && function->kind != FRAME_GROUP;
}

void simplify_libraries(const struct view *view, const struct tree *tree,
                        const struct tally *totals, struct tree *out, node_id *copies)
{
    struct place {
        node_id copy;
        bool own_above, own_below, in_library;
    } *places = alloc_zeroed(tree->count, sizeof *places);
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--)
        places[tree->nodes[id].parent].own_below |=
            places[id].own_below || labels_function(&view->labels, tree->nodes[id].key)->own;

    uint64_t slight = places[TREE_TOP].own_below ? totals[TREE_TOP].weight / 100 : 0;
    tree_init(out);
    for (node_id id = 1; id < tree->count; id++) {
        const struct function *function = labels_function(&view->labels, tree->nodes[id].key);
        struct place *place = &places[id], parent = places[tree->nodes[id].parent];
        place->own_above = parent.own_above || function->own;
        place->in_library = is_library(function);
        bool hidden = place->in_library && parent.in_library &&
                      (place->own_above || place->own_below || totals[id].weight < slight);
        place->copy = hidden ? parent.copy : tree_child(out, parent.copy, tree->nodes[id].key);
        tree_count(out, place->copy, tree->self[id]);
        if (copies)
            copies[id] = place->copy;
    }
    free(places);
}

void simplify_recursion(const struct view *view, const struct tree *tree, struct tree *out,
                        node_id *copies)
{
    size_t count = view->labels.functions.count * 2;
    struct identity *identities = alloc_zeroed(count, sizeof *identities);
    for (label_id label = 0; label < count; label++)
        identities[label] =
            (struct identity){label / 2 + 1, labels_function(&view->labels, label)->named};
    recursion_fold(tree, identities, count, false, out, copies);
    free(identities);
}
