#include "src/cli/needs.h"

static bool groups_by(const struct view_options *view, enum grouping grouping)
{
    for (size_t i = 0; i < view->groups.count; i++)
        if (view->groups.items[i].by == grouping)
            return true;
    return false;
}

static unsigned needs_of_options(const struct view_options *view)
{
    unsigned needs = view->addresses ? NEEDS_OFFSETS : 0;
    if (view->collapse_libs || view->own.count)
        needs |= NEEDS_SOURCE_FILES;
    if (view->pids.count || view->tids.count || groups_by(view, GROUP_PROCESS) ||
        groups_by(view, GROUP_PID) || groups_by(view, GROUP_TID))
        needs |= NEEDS_THREAD_IDS;
    return needs;
}

void needs_apply(const struct command *command, struct settings *settings)
{
    const struct view_options *view = &settings->view;
    unsigned needs = command->needs | needs_of_options(view);
    if (settings->format == OUTPUT_DIRECTORY)
        needs |= command->needs_for_directory;
    bool shows_inlined_calls = (needs & NEEDS_INLINED_CALLS) && !view->no_inline;

    struct collect_options *collect = &settings->input.collect;
    collect->skip_debug_info =
        !shows_inlined_calls && !(needs & (NEEDS_SOURCE_FILES | NEEDS_LINES));
    collect->keep_lines = needs & NEEDS_LINES;
    collect->keep_library_files = collect->keep_lines || view->own.count;
    collect->keep_times = needs & NEEDS_TIMES;
    collect->keep_offsets = needs & NEEDS_OFFSETS;
    collect->keep_inventory = needs & NEEDS_INVENTORY;
    collect->names_suffice = !(needs & NEEDS_THREAD_IDS);
    collect->group_by_cpu = groups_by(view, GROUP_CPU);
    collect->keep_all_labels = (needs & NEEDS_LABELS) && !settings->redact;
    collect->label_keys = view_options_label_keys(view);
}
