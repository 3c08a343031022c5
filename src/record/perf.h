/* Runs the `perf` program to record a command. */
#ifndef FLAMEFOLD_RECORD_PERF_H
#define FLAMEFOLD_RECORD_PERF_H

#include "aggregate/model/profile.h"

/* What perf can do here, and the file that it records into. */
struct perf {
    const char *buffer; /* The largest value for -m that it accepts, or NULL. */
    bool compresses;
    int fd;        /* The file has no name, so it cannot be left behind. */
    char path[48]; /* In /proc, so that perf can open it. */
};

/* Makes the file in `directory`. Fails, saying what to do, if perf is missing or may not record
 * `event` with `call_graph`. perf_close() is needed either way. */
bool perf_open(struct perf *perf, const char *directory, const char *event, const char *call_graph,
               struct error *err);
void perf_close(struct perf *perf);

/* Records a command, whose stdout goes to our stderr. Its stdin is empty, as only one run could
 * read ours. Both lists end in NULL. Fails if the command does. */
bool perf_record(const struct perf *perf, const char *const *options, const char *const *command,
                 struct error *err);

#endif
