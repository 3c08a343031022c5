/* How to look at a finished profile. All zeros shows every stack of the default event as it is. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_OPTIONS_H
#define FLAMEFOLD_AGGREGATE_VIEW_OPTIONS_H

#include <regex.h>

#include "aggregate/base/buffer.h"
#include "aggregate/collector.h"

/* Regular expressions, of which any one may match. */
struct patterns {
    regex_t **items;
    size_t count, capacity;
};

/* Adds a POSIX extended regular expression. */
bool patterns_add(struct patterns *patterns, const char *expression, struct error *err);
bool patterns_match(const struct patterns *patterns, const char *text);
void patterns_free(struct patterns *patterns);

enum name_style { NAMES_SHORT, NAMES_FULL, NAMES_RAW };

enum grouping { GROUP_COMM, GROUP_POOL, GROUP_PROCESS, GROUP_PID, GROUP_TID, GROUP_CPU, GROUPINGS };

struct group_list {
    enum grouping items[GROUPINGS]; /* Outermost first. */
    size_t count;
};

struct view_options {
    const char *event;
    bool keeps_other_events; /* The result holds them all, so no note need list them. */
    bool consumes_tree; /* Nothing will look at the profile's own tree again, so the view may empty
                           it. */
    bool weigh_samples;
    struct group_list groups;

    enum name_style names;
    /* Appends a raw name in the style SHORT or FULL. NULL shows raw names. */
    void (*spell_name)(const char *raw, enum name_style style, struct buffer *out);
    bool addresses;

    struct id_list pids, tids;
    struct text_list comms;
    struct patterns focus, ignore, hide, root, own;
    bool no_inline, collapse_libs, fold_recursion;
    bool mark_truncated; /* Hangs truncated stacks from a frame that says so. */
};

void view_options_free(struct view_options *options);

#endif
