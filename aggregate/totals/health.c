#include "aggregate/totals/health.h"

#include <stdlib.h>

struct path {
    bool selected;
    const struct location *own; /* The nearest in own code. */
};

static struct path extend(const struct view *view, struct path path, location_id id)
{
    if (frames_function_at(&view->frames, id)->own)
        path.own = profile_location_at(view->profile, id);
    return path;
}

/* Go gives an inlined function no file, though its lines have one. A function that comes with its
 * ownership decided was stored without its file. */
static bool lacks_debug_info(const struct location *location)
{
    const struct function *function = location->function;
    return !function->file && !location->file && function->kind == FRAME_NATIVE &&
           function->module && function->ownership == OWNERSHIP_UNDECIDED;
}

static void count_stack(struct health *health, struct path path, struct tally self,
                        uint64_t *sourceless_by_module)
{
    tally_add(&health->total, self);
    if (!path.own || !lacks_debug_info(path.own))
        return;
    const struct function *own = path.own->function;
    tally_add(&health->without_source, self);
    uint64_t weight = sourceless_by_module[registry_index(own->module)] += self.weight;
    if (!health->module_without_source ||
        weight > sourceless_by_module[registry_index(health->module_without_source)])
        health->module_without_source = own->module;
}

struct health health_of(const struct view *view)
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
            paths[id] = (struct path){.selected = !tally_is_empty(view->roots[node.key].total)};
        else if (paths[node.parent].selected)
            paths[id] = extend(view, paths[node.parent], node.key);
        if (paths[id].selected && !tally_is_empty(tree->self[id]))
            count_stack(&health, paths[id], view_weighed(view, tree->self[id]),
                        sourceless_by_module);
    }
    free(sourceless_by_module);
    free(paths);
    return health;
}

uint64_t *health_weights_without_symbols(const struct view *view)
{
    const struct profile *profile = view->profile;
    uint64_t *weights = alloc_zeroed(profile->modules.count, sizeof *weights);
    for (location_id id = 0; id < profile->locations.count; id++) {
        const struct function *function = profile_function_at(profile, id);
        const struct module *module = function->module;
        if (!function->name && module && module->attempts && !module->symbols)
            weights[registry_index(module)] += view->by_leaf[id].weight;
    }
    return weights;
}
