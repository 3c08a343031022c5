/* Reading two sides, comparing them and writing the result: the work of diff, and the end of
 * record. */
#ifndef FLAMEFOLD_CLI_COMPARE_H
#define FLAMEFOLD_CLI_COMPARE_H

#include "src/cli/job.h"

struct destination {
    const char *path; /* NULL ends a list. */
    enum output_format format;
};

/* Each path is a run, or a directory of runs. Sets the job's status by the gates, once all is
 * written. */
bool compare_sides(struct job *job, const struct text_list sides[SIDES],
                   const struct destination *destinations, struct error *err);

/* Adds a run as the options ask to see it. */
bool compare_add_run(const struct settings *settings, struct run_set *run_set, enum side side,
                     const struct profile *profile, struct error *err);

#endif
