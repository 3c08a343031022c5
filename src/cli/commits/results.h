/* A suite with a trial for each of its benchmarks, and the writing of their result. */
#ifndef FLAMEFOLD_CLI_COMMITS_RESULTS_H
#define FLAMEFOLD_CLI_COMMITS_RESULTS_H

#include "src/cli/commits/trial.h"

/* The caller sets the job and fills in the suite. */
struct results {
    struct job *job;
    struct suite suite;
    struct settings settings; /* From the suite's options. */
    struct trial *trials;     /* By benchmark. */
    size_t trial_count;
};

/* Opens the trials, after which no benchmark or option may be added. */
bool results_open(struct results *results, struct error *err);
void results_free(struct results *results);

/* Copies the runs from their homes into the user's folder, if there is one, with the manifest. */
bool results_save_runs(struct results *results, struct error *err);

/* Writes the outputs, and sets the job's status. Every benchmark that was compared is judged. */
bool results_publish(struct results *results, struct error *err);

#endif
