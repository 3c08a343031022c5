/* The measurements that were kept with a line of commits, as a track for each benchmark. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_HISTORY_H
#define FLAMEFOLD_AGGREGATE_COMMITS_HISTORY_H

#include "aggregate/commits/track.h"

struct kept_measurement {
    const char *commit; /* Whose note holds it. */
    struct measurement measurement;
};

/* Why a measurement is in no track. */
enum stray_kind {
    STRAY_COPIED, /* git copied it from a commit to the one that replaced that. */
    STRAY_BASE,   /* Its base is not on the line. */
    STRAY_HEAD,   /* Its head is not. */
};

struct stray {
    enum stray_kind kind;
    const struct kept_measurement *kept;
};

/* Nothing says how a benchmark's speed at the commit `to` stands to that at `from`. */
struct gap {
    const struct track *track;
    size_t from, to;
};

/* The caller sets the first three fields, and may add notes. */
struct history {
    const struct commit *commits; /* The whole line of first parents. */
    size_t count;
    size_t first; /* Of the range that was asked for, which goes on to the end. */

    size_t earliest;            /* The first commit of any track; `count` if there is none. */
    ARRAY(struct track) tracks; /* By name. */
    ARRAY(struct gap) gaps;
    ARRAY(struct stray) strays; /* One for each pair of commits. */
    struct notes notes;
};

/* The measurements must outlive the history. */
void history_build(struct history *history, const struct kept_measurement *kept, size_t count);
void history_free(struct history *history);

#endif
