/* Builds and measures the commits of a bisection as the search asks for them, unless the stash has
 * them already. A commit is given by its index in the line. */
#ifndef FLAMEFOLD_CLI_COMMITS_BISECTOR_H
#define FLAMEFOLD_CLI_COMMITS_BISECTOR_H

#include "aggregate/commits/bisection.h"
#include "src/cli/commits/line.h"
#include "src/cli/commits/results.h"
#include "src/cli/commits/stash.h"

/* The caller fills in all of it, and frees it. */
struct bisector {
    struct workspace workspace;
    struct agenda agenda;
    struct results results; /* Only for the benchmarks and their options. */
    struct line line;
    struct build *builds; /* By commit. One has a directory once it is there. */
    struct stash stash;
    struct bisection bisection;
    struct benchmark *benchmark;           /* That is being searched for. */
    const struct benchmark *last_recorded; /* NULL at first. */
};

/* The function of a struct measurer, whose context is the bisector. A candidate that cannot be
 * measured is added to the bisection's skipped commits. */
bool bisector_measure(void *context, size_t from, size_t to, size_t candidate,
                      struct measurement *result, bool *is_measured, struct error *err);

/* Runs the benchmark once, with no sampling. `runs` is false if the commit does not build, lacks
 * the benchmark, or fails it. Try the last commit first, since the others are checked against it.
 */
bool bisector_try_benchmark(struct bisector *bisector, size_t commit, bool *runs,
                            struct error *err);

#endif
