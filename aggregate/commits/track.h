/* One benchmark along a line of commits. Each measurement gives the ratio of two commits on one
 * machine, so ratios can be multiplied even if every measurement had a machine of its own. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_TRACK_H
#define FLAMEFOLD_AGGREGATE_COMMITS_TRACK_H

#include "aggregate/commits/measurement.h"

/* A track follows the total, as series 0, and then its top functions. */
enum { MOST_SERIES = 6 };

#define NO_POINT SIZE_MAX

/* A measurement, with its commits as places in the line. */
struct link {
    size_t base, head;
    const struct measurement *measurement;
};

struct estimate {
    double percent, variance;
};

/* A commit whose speed is known against that of its origin, the first commit of its chain. */
struct point {
    size_t commit;
    const struct measurement *measurement; /* That ties it to its base. NULL for an origin. */
    size_t origin, base, previous;         /* Points. An origin has no base, and no previous one. */
    /* How much each series has grown since the origin, as a percentage of the total there. */
    struct estimate levels[MOST_SERIES];

    /* Since the previous point of its chain, as a percentage of the total there. */
    struct estimate change;
    struct step step;
};

/* Changes that are each too small to be a step, from the point `from` to the point `to`. */
struct creep {
    size_t from, to, changes;
    struct estimate sum;
    const char *function; /* That holds at least half of it, or NULL. */
};

struct track {
    const char *benchmark;
    const char *functions[MOST_SERIES]; /* By series; NULL for the total. */
    size_t series;
    ARRAY(struct point) points; /* In the order of the line. */
    ARRAY(struct creep) creeps;
    struct registry texts;
};

/* There must be a link, and all are of one benchmark. It sorts them. The creeps are left empty. */
struct track track_build(struct link *links, size_t count);
void track_free(struct track *track);

/* How much a function, or with NULL the total, grew from one point to another of its chain, as a
 * percentage of the total at the origin. A measurement that does not list it counts as no change.
 */
struct estimate track_growth(const struct track *track, const char *function, size_t from,
                             size_t to);

/* The half width of an interval that holds the true value 95 times in 100. */
double estimate_margin(struct estimate estimate);

#endif
