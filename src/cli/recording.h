/* What `run` and `record` share: their options, turned into what src/record takes. */
#ifndef FLAMEFOLD_CLI_RECORDING_H
#define FLAMEFOLD_CLI_RECORDING_H

#include "src/cli/job.h"
#include "src/record/capture.h"

enum command_failure {
    FAILURE_NONE,
    FAILURE_NOT_FOUND, /* The shell has no such program. */
    FAILURE_AT_ONCE,   /* It exited with an error the first time that it was run. */
    FAILURE_OTHER,
};

/* Checks the options that say what to record, and fills in the event. */
bool recording_check_options(struct settings *settings, struct error *err);

/* The command after --, or the process of --attach. Its words last as long as the job. */
struct target recording_target(struct job *job);

/* The user's choices. Where there is none, the sampling is that for a run with no warm-up. The
 * caller sets the scratch directory and the streams. */
struct capture_options recording_options(const struct settings *settings);

/* Says which recorder had to be settled for, and why, if one had. */
void recording_say_refusals(const struct capture *capture);

/* The notes on a run. Those about the recording itself get no subject, since it is no file. */
void recording_copy_notes(const struct profile *run, struct notes *notes);

/* The log is open for appending, so whoever writes to it goes on from its start. */
void recording_empty_log(int log);

/* False unless the run succeeded. If the command is at fault, that sets the job's status. */
bool recording_check_end(struct job *job, const struct capture *capture, struct error *err);

#endif
