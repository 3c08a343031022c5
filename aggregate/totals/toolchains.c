#include "aggregate/totals/toolchains.h"

#include <stdlib.h>

#include "aggregate/base/flat_table.h"

/* A process that execs keeps its pid, so its name is a part of the key. */
static uint64_t process_key(const struct root *root)
{
    uint64_t name = root->process ? registry_index(root->process) + 1 : 0;
    return name << 32 | (uint32_t)root->pid;
}

static enum toolchain *toolchains_by_root(const struct profile *profile, const uint32_t *roots)
{
    enum toolchain *by_function = alloc_zeroed(profile->functions.count, sizeof *by_function);
    for (size_t i = 0; i < profile->functions.count; i++)
        by_function[i] = toolchain_of_function(profile->functions.items[i]);
    enum toolchain *by_root = alloc_zeroed(profile->roots.count, sizeof *by_root);
    for (node_id id = 1; id < profile->tree.count; id++) {
        struct node node = profile->tree.nodes[id];
        if (node.parent == TREE_TOP)
            continue;
        enum toolchain found = by_function[registry_index(profile_function_at(profile, node.key))];
        if (found > by_root[roots[id]])
            by_root[roots[id]] = found;
    }
    struct flat_table by_process = {0};
    for (uint32_t i = 0; i < profile->roots.count; i++) {
        uint64_t process = process_key(profile_root_at(profile, i));
        if (by_root[i] > flat_table_get(&by_process, process))
            flat_table_put(&by_process, process, by_root[i]);
    }
    for (uint32_t i = 0; i < profile->roots.count; i++)
        by_root[i] = flat_table_get(&by_process, process_key(profile_root_at(profile, i)));
    flat_table_free(&by_process);
    free(by_function);
    return by_root;
}

static enum toolchain heaviest(const uint64_t weights[TOOLCHAINS])
{
    enum toolchain found = TOOLCHAIN_C;
    for (enum toolchain toolchain = TOOLCHAIN_C; toolchain < TOOLCHAINS; toolchain++)
        found = weights[toolchain] > weights[found] ? toolchain : found;
    return found;
}

struct toolchains toolchains_of(const struct view *view)
{
    const struct profile *profile = view->profile;
    uint32_t *roots = tree_top_keys(&profile->tree);
    enum toolchain *by_root = toolchains_by_root(profile, roots);
    uint64_t all[TOOLCHAINS] = {0}, unnamed[TOOLCHAINS] = {0};
    for (node_id id = 1; id < profile->tree.count; id++) {
        struct node node = profile->tree.nodes[id];
        if (node.parent == TREE_TOP || tally_is_empty(view->roots[roots[id]].total))
            continue;
        const struct function *function = profile_function_at(profile, node.key);
        all[by_root[roots[id]]] += tree_self(&profile->tree, id).weight;
        if (function->kind == FRAME_JIT && !function->name)
            unnamed[by_root[roots[id]]] += tree_self(&profile->tree, id).weight;
    }
    free(by_root);
    free(roots);
    return (struct toolchains){heaviest(all), heaviest(unnamed)};
}
