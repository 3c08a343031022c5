/* Chooses the few episodes that are worth telling, from the stretches of all functions. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_EPISODES_H
#define FLAMEFOLD_AGGREGATE_TOTALS_EPISODES_H

#include "aggregate/totals/stretches.h"

enum { MOST_EPISODES = 6 };

enum episode_kind {
    EPISODE_PHASE, /* One long stretch of a function. */
    EPISODE_BURST, /* Short ones, or several. */
    EPISODE_STALL, /* Nothing runs. */
};

struct episode {
    enum episode_kind kind;
    const struct shown_function *function; /* NULL for a stall. */
    bool is_self;       /* The shares are of the function's self weight, and not of its total. */
    const char *thread; /* Its name, if the episode is one thread's; else NULL. */
    struct stretches stretches;
};

struct episodes {
    struct episode *items;
    size_t count, capacity;
};

/* Both add what `told` does not say already, up to MOST_EPISODES. `all` is of `thread`, or of
 * everything if that is NULL. Stalls must come first. */
void episodes_add_stalls(struct episodes *told, const struct all_series *all, const char *thread);
void episodes_add_bursts(struct episodes *told, const struct view *view,
                         const struct all_series *all, const char *thread);

#endif
