/* Records a run into a profile: of a command that it starts, or of a process that is running. Two
 * commands can be recorded at once. */
#ifndef FLAMEFOLD_RECORD_CAPTURE_H
#define FLAMEFOLD_RECORD_CAPTURE_H

#include <sched.h>

#include "src/input/input.h"
#include "src/record/launch.h"
#include "src/record/recorder.h"

/* One of the first three is set. */
struct target {
    const char *const *words; /* A command; ends in NULL. */
    const char *shell_line;   /* A command for sh. */
    int32_t pid;
    const char *directory; /* In which a command runs; NULL for ours. */
};

struct capture_options {
    const struct recorder *recorder; /* NULL takes the first that works. */
    struct sampling sampling;
    const char *scratch_directory;
    /* A command that has our stdin is also left to decide what Ctrl-C means. */
    struct streams streams;
    const char *work;      /* A regular expression, or NULL. */
    uint64_t timeout_ns;   /* For a command; 0 for none. */
    uint64_t duration_ns;  /* For a process; 0 lasts until it ends, or we get a signal. */
    const cpu_set_t *cpus; /* For a command; NULL leaves it ours. */
    bool runtime_flags;    /* For a command: see runtimes.h. */
    bool is_trial;         /* Only finds out whether recording works, and runs no command. */
};

enum run_end {
    RUN_SUCCEEDED,
    RUN_FAILED,
    RUN_TIMED_OUT,
    RUN_NOT_STARTED, /* The command could not be, so the profile is empty. */
    RUN_LACKS_WORK,  /* It succeeded, but did not say how much work it did. */
};

struct capture {
    /* The caller sets these, and leaves the rest zero. */
    const struct target *target;
    struct profile *profile; /* It must be empty. */
    const struct input_options *reading;

    const struct recorder *recorder; /* That was used. */
    struct error refusals;           /* See recorder_start(). */
    enum run_end end;
    struct error cause; /* Unless it succeeded. */
    bool is_not_found;  /* The shell says that it has no such program. */
    int signal;         /* That we got meanwhile and have yet to act on, or 0. */
};

/* Records a process, a command, or two commands at once, which start in their order. Fails only if
 * the recording did; how each run itself ended is in its capture. Either way, every process that it
 * started is gone. */
bool capture_runs(struct capture *captures, size_t count, const struct capture_options *options,
                  struct error *err);

/* For messages: the program, the shell's line, or "process 123". It lasts as long as `texts`. */
const char *target_name(const struct target *target, struct registry *texts);

#endif
