#include "src/cli/consensus.h"

#include <stdlib.h>

#include "aggregate/view/filter.h"
#include "aggregate/view/name_patterns.h"

static struct patterns *list_at(struct view_options *options, size_t index)
{
    struct patterns *lists[CONSENSUS_LISTS] = {&options->focus, &options->ignore, &options->hide,
                                               &options->root};
    return lists[index];
}

static bool has_host_frames(const struct frames *frames)
{
    for (size_t i = 0; i < frames->functions.count; i++)
        if (((const struct shown_function *)frames->functions.items[i])->role > RUNTIME_GUEST)
            return true;
    return false;
}

void consensus_add_run(struct consensus *consensus, const struct view *view)
{
    struct view_options options = *view->options;
    for (size_t at = 0; at < CONSENSUS_LISTS; at++) {
        struct patterns *list = &consensus->lists[at];
        for (size_t i = 0; i < list_at(&options, at)->count; i++) {
            if (!consensus->runs)
                ARRAY_PUSH(*list, list_at(&options, at)->items[i]);
            bool is_name = name_pattern_is_name(&list->items[i], &view->frames);
            consensus->differ_in_names |= consensus->runs && is_name != list->items[i].is_name;
            list->items[i].is_name |= is_name;
        }
    }
    consensus->runs++;
    if (view->profile->modules.count)
        consensus->has_hidden_runtime |= filter_hides_runtime(&view->frames, &options);
    else
        consensus->has_bare_runtime |= has_host_frames(&view->frames);
}

bool consensus_settle(const struct consensus *consensus, struct view_options *options)
{
    bool differ_in_runtime = consensus->has_hidden_runtime && consensus->has_bare_runtime;
    if (!consensus->differ_in_names && !differ_in_runtime)
        return false;
    for (size_t at = 0; at < CONSENSUS_LISTS; at++)
        *list_at(options, at) = consensus->lists[at];
    options->hides_runtime &= !differ_in_runtime;
    return true;
}

void consensus_free(struct consensus *consensus)
{
    for (size_t at = 0; at < CONSENSUS_LISTS; at++)
        free(consensus->lists[at].items);
}
