/* One benchmark's comparison between two commits, in brief: what the history keeps, and what
 * bisecting goes by. It is a plain value. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_MEASUREMENT_H
#define FLAMEFOLD_AGGREGATE_COMMITS_MEASUREMENT_H

#include "aggregate/compare/comparison.h"

enum { MOST_MEASURED_FUNCTIONS = 16 };

enum measure { MEASURE_TOTAL, MEASURE_WALL, MEASURE_MEMORY, MEASURES };

enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

/* A significant change of at least the threshold, in either direction. */
struct step {
    bool exists;
    enum measure measure;
    const char *function; /* That is to blame, or NULL. */
    enum answer is_touched;
    /* Of the base's measure. Where the measure is the total, a function's own part of it. */
    double percent, margin;
};

struct measured_function {
    const char *name;
    struct change change; /* Of what is charged to it. */
};

struct measurement {
    const char *benchmark, *commits[SIDES];
    enum outcome outcome;
    size_t pairs;
    double threshold;
    struct change measures[MEASURES]; /* `before` is 0 if one is not known. */
    struct step step;
    /* Those that changed, and then the largest. */
    struct measured_function functions[MOST_MEASURED_FUNCTIONS];
    size_t function_count;
};

struct measurements {
    struct measurement *items;
    size_t count, capacity;
};

/* A commit of a line of first parents. Such a line is an array, with the oldest first. */
struct commit {
    const char *id, *date, *subject;
};

/* Names are copied into `texts`. The caller sets the benchmark and the commits. What --accept lets
 * pass is a change like any other. */
struct measurement measurement_of(const struct comparison *comparison, struct registry *texts);

/* NULL if it is not among them. */
const struct change *measurement_function(const struct measurement *measurement, const char *name);

/* An amount of a measure, as a percentage of the base's; 0 if that is not known. */
static inline double measurement_percent(const struct measurement *measurement,
                                         enum measure measure, double amount)
{
    double before = measurement->measures[measure].before;
    return before > 0 ? 100 * amount / before : 0;
}

#endif
