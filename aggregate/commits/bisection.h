/* The search for the commits of a line that changed a benchmark: it compares the ends of a stretch,
 * and splits one whose ends differ. How two commits are compared is the caller's affair. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_BISECTION_H
#define FLAMEFOLD_AGGREGATE_COMMITS_BISECTION_H

#include "aggregate/commits/measurement.h"

enum discovery_kind {
    DISCOVERY_CHANGE,    /* One commit; or several, if those between could not be measured. */
    DISCOVERY_CREEP,     /* The stretch changed, and no one commit in it did by the threshold. */
    DISCOVERY_UNSETTLED, /* It may have changed, but noise could explain that. */
    DISCOVERY_KINDS
};

/* About the commits after `from`, up to and with `to`. */
struct discovery {
    enum discovery_kind kind;
    size_t from, to;
    struct measurement measurement;
};

struct skipped_commit {
    size_t commit;
    const char *benchmark; /* NULL if it is the build that failed. */
};

/* The caller sets the first three fields, and adds to `builds`, `skipped` and `notes`. */
struct bisection {
    const struct commit *commits; /* The good one first, and the bad one last. */
    size_t count;
    /* The line is split into this many stretches even where their ends agree, since a change and
     * its undoing hide each other. */
    size_t parts;

    ARRAY(struct discovery) discoveries; /* By commit, then in the order of the searches. */
    ARRAY(struct skipped_commit) skipped;
    size_t builds, comparisons;
    size_t longest_unsplit; /* In commits: the longest stretch whose ends agreed. */
    struct notes notes;
};

struct measurer {
    /* Sets `is_measured` to false if the commit `candidate`, which is `from` or `to`, does not
     * build or cannot run the benchmark. Trouble with the other one is an error. */
    bool (*measure)(void *context, size_t from, size_t to, size_t candidate,
                    struct measurement *result, bool *is_measured, struct error *err);
    void *context;
};

/* Searches for one benchmark, from its measurement between the commit `first` and the last. */
bool bisection_search(struct bisection *bisection, size_t first, const struct measurement *whole,
                      const struct measurer *measurer, struct error *err);

size_t bisection_count(const struct bisection *bisection, enum discovery_kind kind);
size_t bisection_count_slower(const struct bisection *bisection, enum discovery_kind kind);
void bisection_free(struct bisection *bisection);

#endif
