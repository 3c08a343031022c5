/* Records one run into a profile: of a command that it starts, or of a process that is running. */
#ifndef FLAMEFOLD_RECORD_CAPTURE_H
#define FLAMEFOLD_RECORD_CAPTURE_H

#include "src/input/input.h"
#include "src/record/launch.h"
#include "src/record/recorder.h"

/* One of these is set. */
struct target {
    const char *const *words; /* A command; ends in NULL. */
    const char *shell_line;   /* A command for sh. */
    int32_t pid;
};

struct capture_options {
    const struct recorder *recorder; /* NULL takes the first that works. */
    struct sampling sampling;
    const char *scratch_directory;
    /* A command that has our stdin is also left to decide what Ctrl-C means. */
    struct streams streams;
    const char *work;     /* A regular expression, or NULL. */
    uint64_t timeout_ns;  /* For a command; 0 for none. */
    uint64_t duration_ns; /* For a process; 0 lasts until it ends, or we get a signal. */
    bool is_trial;        /* Only finds out whether recording works, and runs no command. */
};

enum run_end {
    RUN_SUCCEEDED,
    RUN_FAILED,      /* The command did, or timed out. */
    RUN_NOT_STARTED, /* The command could not be, so the profile is empty. */
    RUN_LACKS_WORK,  /* It succeeded, but did not say how much work it did. */
};

struct capture {
    const struct recorder *recorder; /* That was used. */
    struct error refusals;           /* See recorder_start(). */
    enum run_end end;
    struct error cause; /* Unless it succeeded. */
    int signal;         /* That we got meanwhile and have yet to act on, or 0. */
};

/* Fails only if the recording did; how the run itself ended is in `capture`. Either way, every
 * process that it started is gone. `profile` must be empty. */
bool capture_run(struct profile *profile, const struct target *target,
                 const struct capture_options *options, const struct input_options *reading,
                 struct capture *capture, struct error *err);

/* For messages: the program, the shell's line, or "process 123". It lasts as long as `texts`. */
const char *target_name(const struct target *target, struct registry *texts);

#endif
