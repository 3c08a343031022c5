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
    /* Whoever opens the file can still choose to see a runtime's frames. */
    struct view_options filters = *options;
    filters.hides_runtime = false;
    node_id *places = alloc_zeroed(profile->tree.count, sizeof *places);
    filter_tree(&profile->tree, selected, &view->frames, &filters, &selection->tree, places);
    if (options->fold_recursion) {
        struct tree filtered = selection->tree;
        recursion_fold(&filtered, view, (struct recursion_merger){merge_locations, selection},
                       &selection->tree, places);
        tree_free(&filtered);
    }
    selection->times = times_moved(&profile->times, places);
    free(places);
    free(selected);
}

void selection_free(struct selection *selection)
{
    tree_free(&selection->tree);
    times_free(&selection->times);
    registry_free(&selection->merged);
}
