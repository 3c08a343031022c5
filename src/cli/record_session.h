/* What all the runs of one `record` share: the recorder, and the plan of how to sample. */
#ifndef FLAMEFOLD_CLI_RECORD_SESSION_H
#define FLAMEFOLD_CLI_RECORD_SESSION_H

#include "src/cli/recording.h"
#include "src/record/plan.h"

struct session {
    struct job *job;
    const struct target *targets; /* One, or one for each side. */
    size_t count;
    struct input_options readings[SIDES];
    struct capture_options capturing; /* The user's, and the recorder once it is chosen. */
    bool is_planned;                  /* There were warm-ups, and `plan` holds what they showed. */
    struct plan plan;
    struct measures warm_ups[SIDES];
    enum command_failure failures[SIDES]; /* Of the run that ended the session, by target. */
};

/* Chooses the recorder and makes the warm-ups. session_close() is needed either way. */
bool session_open(struct session *session, struct job *job, const struct target *targets,
                  size_t count, struct error *err);
void session_close(struct session *session);

/* The user's options, with what the user left to us filled in from the plan. */
struct capture_options session_options(const struct session *session);
void session_say_plan(const struct session *session);

/* For capture_runs(). `profile` must be empty. */
struct capture session_capture_of(const struct session *session, size_t target,
                                  struct profile *profile);

/* Fails if we got a signal during the run, and leaves that to the job. */
bool session_check_signal(struct session *session, const struct capture *capture,
                          struct error *err);

/* Records one run. A command that fails sets the job's status. */
bool session_record(struct session *session, size_t target, const struct capture_options *options,
                    struct profile *profile, struct error *err);

/* Runs a command with no sampling, for its measures. */
bool session_measure(struct session *session, size_t target, struct measures *measures,
                     struct error *err);

/* Returns true, and says so, if the run shows that the plan must change. */
bool session_improve_plan(struct session *session, const struct profile *run);

/* Writes a run as a saved profile, and adds the notes on it. */
bool session_save(const struct session *session, const struct profile *run, struct notes *notes,
                  struct buffer *file, struct error *err);

#endif
