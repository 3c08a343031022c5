/* Waits for the end of a run, and meanwhile deals with our signals and the command's output. */
#ifndef FLAMEFOLD_RECORD_WATCH_H
#define FLAMEFOLD_RECORD_WATCH_H

#include "src/record/attachment.h"
#include "src/record/launch.h"
#include "src/record/queueing.h"
#include "src/record/recorder.h"
#include "src/record/signals.h"
#include "src/record/work.h"

enum { MOST_AT_ONCE = 2 };

struct watched_run {
    struct recording *recording;
    const struct launch *launch; /* NULL for an attached process. */
    struct work *work;           /* May be NULL. */
    bool has_ended;
};

struct watch {
    const struct signals *signals;
    struct watched_run runs[MOST_AT_ONCE];
    size_t count;
    struct queueing queueing; /* Of a command that runs alone. */
    int signal;               /* The one that ends us, or 0. SIGTERM and SIGHUP outrank SIGINT. */
};

/* Takes the signals that have come. Returns the last, or 0. */
int watch_take_signals(struct watch *watch);

/* Returns when launch_wait() will block for none of them. With `is_interactive`, Ctrl-C is left to
 * the commands. */
void watch_commands(struct watch *watch, bool is_interactive);

/* Returns after `duration_ns` unless that is 0, on a signal, or when the process ends. */
void watch_process(struct watch *watch, struct attachment *attachment, uint64_t duration_ns);

#endif
