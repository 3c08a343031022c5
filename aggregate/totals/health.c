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

/* By module: whether its names came from a whole binary, which would have shown debug information.
 * A saved profile does not say, but our own recorders always read the binary. */
static bool *find_read_modules(const struct profile *profile)
{
    struct input sum = profile_sum_of_inputs(profile);
    bool *was_read = alloc_zeroed(profile->modules.count, sizeof *was_read);
    for (size_t i = 0; i < profile->modules.count; i++) {
        const struct module *module = profile->modules.items[i];
        was_read[i] = module->symbols ? strcmp(module->symbols, SYMBOLS_OF_RECORDING) != 0
                                      : input_is_own_recording(&sum);
    }
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = profile->functions.items[i];
        if (!function->name && function->module && !function->module->symbols)
            was_read[registry_index(function->module)] = false;
    }
    return was_read;
}

/* Go gives an inlined function no file, though its lines have one. A function that comes with its
 * ownership decided was stored without its file. */
static bool lacks_debug_info(const struct location *location, const bool *was_read)
{
    const struct function *function = location->function;
    return !function->file && !location->file && function->kind == FRAME_NATIVE &&
           function->ownership == OWNERSHIP_UNDECIDED && function->name && function->module &&
           was_read[registry_index(function->module)];
}

static void count_stack(struct health *health, struct path path, struct tally self,
                        const bool *was_read, uint64_t *sourceless_by_module)
{
    tally_add(&health->total, self);
    if (!path.own || !lacks_debug_info(path.own, was_read))
        return;
    const struct function *own = path.own->function;
    tally_add(&health->without_source, self);
    uint64_t weight = sourceless_by_module[registry_index(own->module)] += self.weight;
    const struct function *worst = health->function_without_source;
    if (!worst || weight > sourceless_by_module[registry_index(worst->module)] ||
        (worst->module == own->module && !toolchain_of_function(worst)))
        health->function_without_source = own;
}

static void examine_runtime(struct health *health, const struct view *view)
{
    health->toolchains = toolchains_of(view);
    enum toolchain main = health->toolchains.main;
    health->shows_only_interpreter = main == TOOLCHAIN_PYTHON || main == TOOLCHAIN_RUBY;
    for (location_id id = 0; id < view->profile->locations.count; id++) {
        if (view->frames.of_location[id] == NO_FRAME)
            continue;
        const struct shown_function *function = frames_function_at(&view->frames, id);
        health->shows_only_interpreter &= function->role != RUNTIME_GUEST;
        if (function->role == RUNTIME_HOST && strcmp(function->name, "Interpreter") == 0)
            tally_add(&health->in_jvm_interpreter, view->by_leaf[id]);
    }
}

struct health health_of(const struct view *view)
{
    const struct profile *profile = view->profile;
    const struct tree *tree = &profile->tree;
    struct health health = {0};
    struct path *paths = alloc_zeroed(tree->count, sizeof *paths);
    bool *was_read = find_read_modules(profile);
    uint64_t *sourceless_by_module =
        alloc_zeroed(profile->modules.count, sizeof *sourceless_by_module);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        if (node.parent == TREE_TOP)
            paths[id] = (struct path){.selected = !tally_is_empty(view->roots[node.key].total)};
        else if (paths[node.parent].selected)
            paths[id] = extend(view, paths[node.parent], node.key);
        if (paths[id].selected && !tally_is_empty(tree_self(tree, id)))
            count_stack(&health, paths[id], view_weighed(view, tree_self(tree, id)), was_read,
                        sourceless_by_module);
    }
    free(sourceless_by_module);
    free(was_read);
    free(paths);
    examine_runtime(&health, view);
    return health;
}

uint64_t health_unnamed_generated(const struct view *view)
{
    uint64_t weight = 0;
    for (location_id id = 0; id < view->profile->locations.count; id++) {
        const struct function *function = profile_function_at(view->profile, id);
        weight += function->kind == FRAME_JIT && !function->name ? view->by_leaf[id].weight : 0;
    }
    return weight;
}

struct unnamed_use *health_unnamed_by_module(const struct view *view)
{
    const struct profile *profile = view->profile;
    struct unnamed_use *uses = alloc_zeroed(profile->modules.count, sizeof *uses);
    bool *is_drawn = alloc_zeroed(view->frames.functions.count, sizeof *is_drawn);
    for (node_id id = 1; id < view->tree.count; id++)
        is_drawn[view_function_index(view, id)] = true;
    for (location_id id = 0; id < profile->locations.count; id++) {
        const struct function *function = profile_function_at(profile, id);
        if (function->name || !function->module || view->frames.of_location[id] == NO_FRAME)
            continue;
        struct unnamed_use *use = &uses[registry_index(function->module)];
        use->weight += view->by_leaf[id].weight;
        use->is_shown |= is_drawn[registry_index(frames_function_at(&view->frames, id))];
    }
    free(is_drawn);
    return uses;
}
