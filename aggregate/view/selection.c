#include "aggregate/view/selection.h"

#include <stdlib.h>

#include "aggregate/view/filter.h"
#include "aggregate/view/recursion.h"

struct merged_location {
    struct location location; /* The key. */
    const struct shown_function *shown;
};

static const struct merged_location *merged_at(const struct selection *selection, uint32_t key)
{
    size_t recorded = selection->profile->locations.count;
    return key < recorded ? NULL : selection->merged.items[key - recorded];
}

const struct location *selection_location(const struct selection *selection, uint32_t key)
{
    const struct merged_location *merged = merged_at(selection, key);
    return merged ? &merged->location : profile_location_at(selection->profile, key);
}

const struct shown_function *selection_function(const struct selection *selection, uint32_t key)
{
    const struct merged_location *merged = merged_at(selection, key);
    return merged ? merged->shown : frames_function_at(selection->frames, key);
}

/* Folding recursion merges two frames of a function. The merged frame is inlined if the outer one
 * was, and has the line of the inner one, since the rest of the stack was called from there. */
static uint32_t merge_locations(void *context, uint32_t first, uint32_t again)
{
    struct selection *selection = context;
    const struct registry *recorded = &selection->profile->locations;
    struct location location = *selection_location(selection, first);
    location.file = selection_location(selection, again)->file;
    location.line = selection_location(selection, again)->line;
    const struct location *known = registry_find(recorded, &location, sizeof location);
    if (known && selection->frames->of_location[registry_index(known)] != NO_FRAME)
        return registry_index(known);
    struct merged_location *merged =
        registry_intern(&selection->merged, &location, sizeof location, sizeof *merged);
    merged->shown = selection_function(selection, first);
    return (uint32_t)recorded->count + registry_index(merged);
}

void selection_build(struct selection *selection, const struct view *view)
{
    const struct profile *profile = view->profile;
    const struct view_options *options = view->options;
    *selection = (struct selection){.profile = profile, .frames = &view->frames};
    bool *selected = view_select_roots(view, !options->event);
    filter_tree(&profile->tree, selected, &view->frames, options, &selection->tree);
    free(selected);
    if (!options->fold_recursion)
        return;
    struct tree filtered = selection->tree;
    struct recursion_rules rules = {.merge = merge_locations, .context = selection};
    recursion_fold_locations(&filtered, view, rules, &selection->tree);
    tree_free(&filtered);
}

void selection_free(struct selection *selection)
{
    tree_free(&selection->tree);
    registry_free(&selection->merged);
}
