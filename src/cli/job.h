/* One run of a command. */
#ifndef FLAMEFOLD_CLI_JOB_H
#define FLAMEFOLD_CLI_JOB_H

#include "src/cli/progress.h"
#include "src/cli/settings.h"

enum exit_status { EXIT_OK, EXIT_GATE_FAILED, EXIT_UNUSABLE, EXIT_COMMAND_FAILED };

struct job {
    const struct settings *settings;
    const char *benchmark;         /* Whose job it is, in a suite; else NULL. */
    const struct profile *profile; /* The merged inputs, or what `run` recorded; else NULL. */
    struct tree *profile_tree;     /* Of the merged inputs, for job_free_profile_tree(). */
    struct notes notes;            /* The profile's, then the command's. They are printed last. */
    struct registry texts;         /* For paths and names that last as long as the job. */
    struct progress progress;
    /* If a command fails and leaves this at EXIT_OK, it is EXIT_UNUSABLE. */
    enum exit_status status;
    int signal; /* One that was held back, and ends the program once the job is done; or 0. */
};

/* For a command that has built its view and will look at nothing else: frees the largest part of
 * the profile early, so that rendering can use that memory. */
void job_free_profile_tree(struct job *job);

/* Each writes to stderr, where the text may be the user's. The second names the job's benchmark. */
PRINTF_LIKE(1) void job_say(const char *format, ...);
PRINTF_LIKE(2) void job_say_about(const struct job *job, const char *format, ...);
void job_print_notes(const struct notes *notes);

/* Says which checks failed, and sets the status if any did. */
void job_apply_checks(struct job *job, const struct checks *checks);

#endif
