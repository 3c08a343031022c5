/* How to look at a finished profile. All zeros shows every stack of the default event as it is. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_OPTIONS_H
#define FLAMEFOLD_AGGREGATE_VIEW_OPTIONS_H

#include "aggregate/base/buffer.h"
#include "aggregate/base/id_list.h"
#include "aggregate/base/patterns.h"
#include "aggregate/model/profile.h"
#include "aggregate/names/demangle.h"

enum grouping { GROUP_COMM, GROUP_POOL, GROUP_PROCESS, GROUP_PID, GROUP_TID, GROUP_CPU, GROUPINGS };

struct group_list {
    enum grouping items[GROUPINGS]; /* Outermost first. */
    size_t count;
};

struct view_options {
    const char *event;
    bool weigh_samples;
    struct group_list groups;

    enum name_style names;
    bool addresses;

    struct id_list pids, tids;
    struct text_list comms;
    struct patterns focus, ignore, hide, root, own;
    bool no_inline, collapse_libs, fold_recursion;
    bool mark_truncated; /* Hangs truncated stacks from a frame that says so. */
};

void view_options_free(struct view_options *options);

#endif
