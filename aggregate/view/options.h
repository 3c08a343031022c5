/* How to look at a finished profile. All zeros shows every stack of the default event as it is. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_OPTIONS_H
#define FLAMEFOLD_AGGREGATE_VIEW_OPTIONS_H

#include "aggregate/base/id_list.h"
#include "aggregate/base/patterns.h"
#include "aggregate/model/profile.h"
#include "aggregate/names/demangle.h"

enum grouping {
    GROUP_COMM,
    GROUP_POOL,
    GROUP_PROCESS,
    GROUP_PID,
    GROUP_TID,
    GROUP_CPU,
    GROUP_LABEL
};

/* One level of the frames that stand above the stacks. */
struct group {
    enum grouping by;
    char *key; /* Of the label. */
};

enum { MOST_GROUPS = 16 };

struct group_list {
    struct group items[MOST_GROUPS]; /* Outermost first. */
    size_t count;
};

/* Keeps the samples in which a label with this key has a matching value. */
struct label_filter {
    char *key;
    struct patterns values;
};

/* A sample must pass all of them. No two have one key. */
struct label_filters {
    struct label_filter *items;
    size_t count, capacity;
};

struct view_options {
    const char *event;
    bool weigh_samples;
    struct group_list groups;

    enum name_style names;
    bool addresses;

    struct id_list pids, tids;
    struct text_list comms;
    struct label_filters labels;
    struct patterns focus, ignore, hide, root, own;
    bool no_inline, collapse_libs, fold_recursion;
    bool hides_runtime;       /* See filter.h. */
    struct patterns measured; /* What a budget is for. Such frames are not hidden as a runtime's. */
    bool mark_truncated;      /* Hangs truncated stacks from a frame that says so. */
    bool keeps_places;        /* Fills the view's `places`. */
    bool charges_lines;       /* Fills the view's `by_owner`. */
    size_t jobs; /* How many threads may work at once, here and on what is made from the view. */
};

/* Frees its keys, and leaves it empty. */
void group_list_clear(struct group_list *groups);

/* The keys that the filters and groups name. The caller frees the list, but not its texts. */
struct text_list view_options_label_keys(const struct view_options *options);

void view_options_free(struct view_options *options);

#endif
