#include "aggregate/totals/inventory.h"

#include <stdlib.h>

static int compare_uses(const void *left, const void *right)
{
    const struct module_use *a = left, *b = right;
    int order = COMPARE(b->samples, a->samples);
    if (!order)
        order = COMPARE(b->on_stacks, a->on_stacks);
    if (!order)
        order = strcmp(a->module->path, b->module->path);
    return order ? order : COMPARE(registry_index(a->module), registry_index(b->module));
}

static void count_function(struct inventory *inventory, const struct function *function,
                           uint64_t samples)
{
    uint64_t unnamed = function->name ? 0 : samples;
    inventory->unnamed += unnamed;
    if (function->module) {
        struct module_use *use = &inventory->modules.items[registry_index(function->module)];
        use->samples += samples;
        use->unnamed += unnamed;
        use->on_stacks = true;
    }
}

void inventory_build(struct inventory *inventory, const struct profile *profile)
{
    const struct tree *tree = &profile->tree;
    struct tally *totals = tree_totals(tree);
    *inventory = (struct inventory){0};
    /* By node. Events such as off-cpu are made from recorded ones, and would count them twice. */
    bool *derived = alloc_zeroed(tree->count, sizeof *derived);
    for (size_t i = 0; i < profile->modules.count; i++)
        ARRAY_PUSH(inventory->modules, (struct module_use){.module = profile->modules.items[i]});
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        const struct root *root = node.parent == TREE_TOP ? profile->roots.items[node.key] : NULL;
        derived[id] = root ? event_is_derived(root->event->name) : derived[node.parent];
        if (derived[id])
            continue;
        inventory->samples += tree_self(tree, id).samples;
        if (!root)
            count_function(inventory, profile_function_at(profile, node.key),
                           tree_self(tree, id).samples);
        else if (root->truncated)
            inventory->truncated += totals[id].samples;
    }
    free(derived);
    size_t kept = 0;
    for (size_t i = 0; i < inventory->modules.count; i++)
        if (!inventory->modules.items[i].module->superseded)
            inventory->modules.items[kept++] = inventory->modules.items[i];
    inventory->modules.count = kept;
    ARRAY_SORT(inventory->modules, compare_uses);
    free(totals);
}

void inventory_free(struct inventory *inventory)
{
    free(inventory->modules.items);
}
