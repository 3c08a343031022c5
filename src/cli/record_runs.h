/* Records one command, or two in pairs, for as many rounds as it takes, and saves each run
 * symbolized. */
#ifndef FLAMEFOLD_CLI_RECORD_RUNS_H
#define FLAMEFOLD_CLI_RECORD_RUNS_H

#include "src/cli/recording.h"

/* The format of a saved run's name. Runs count from 1. */
#define RUN_FILE "run-%zu.pb.gz"

struct run_folder {
    const char *directory;  /* Gets run-1.pb.gz and so on, in place of any earlier runs. */
    struct text_list saved; /* Their paths, once they are written. The caller frees the list. */
    enum command_failure failure;
};

/* Checks the options that say how many runs there are, and fills in what they leave open. */
bool runs_settle(struct record_options *record, bool is_one, struct error *err);

/* There is a folder for each target. Nothing is written unless every run succeeds. A command that
 * fails sets the job's status. */
bool runs_record(struct job *job, const struct target *targets, struct run_folder *folders,
                 size_t count, struct error *err);

#endif
