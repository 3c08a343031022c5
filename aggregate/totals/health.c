#include "aggregate/totals/health.h"

#include <stdlib.h>

struct path {
    bool selected;
    const struct frame *own;
};

static struct path extend(struct view *view, struct path path, frame_id id)
{
    if (labels_function(&view->labels, labels_of_frame(&view->labels, id))->own)
        path.own = profile_frame_at(view->profile, id);
    return path;
}

static void judge(struct health *health, struct path path, struct tally self,
                  uint64_t *sourceless_by_module)
{
    tally_add(&health->total, self);
    /* A frame that comes with its ownership decided was stored without its source file. */
    const struct frame *own = path.own;
    if (!own || own->file || own->kind != FRAME_NATIVE || !own->module ||
        own->ownership != OWNERSHIP_UNDECIDED)
        return;
    tally_add(&health->without_source, self);
    uint64_t weight = sourceless_by_module[registry_index(own->module)] += self.weight;
    if (!health->module_without_source ||
        weight > sourceless_by_module[registry_index(health->module_without_source)])
        health->module_without_source = own->module;
}

struct health health_of(struct view *view)
{
    const struct profile *profile = view->profile;
    const struct tree *tree = &profile->tree;
    struct health health = {0};
    struct path *paths = alloc_zeroed(tree->count, sizeof *paths);
    uint64_t *sourceless_by_module =
        alloc_zeroed(profile->modules.count, sizeof *sourceless_by_module);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        if (node.parent == TREE_TOP)
            paths[id] = (struct path){.selected = !tally_is_empty(view->by_root[node.key])};
        else if (paths[node.parent].selected)
            paths[id] = extend(view, paths[node.parent], node.key);
        if (paths[id].selected && !tally_is_empty(tree->self[id]))
            judge(&health, paths[id], view_weighed(view, tree->self[id]), sourceless_by_module);
    }
    free(sourceless_by_module);
    free(paths);
    return health;
}
