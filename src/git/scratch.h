/* A directory for checkouts that is removed however we end, even by SIGKILL. A small process, the
 * janitor, sees to that: it waits until we close a pipe or die. */
#ifndef FLAMEFOLD_GIT_SCRATCH_H
#define FLAMEFOLD_GIT_SCRATCH_H

#include <sys/types.h>

#include "aggregate/base/error.h"

/* All zeros is one that is not open. */
struct scratch {
    char *path; /* In TMPDIR. It is absolute, and has no link in it. */
    pid_t janitor;
    int lifeline;
};

/* No other thread may be running. */
bool scratch_open(struct scratch *scratch, struct error *err);

/* Returns once the directory is gone. */
void scratch_close(struct scratch *scratch);

/* Removes a directory with all in it, read-only ones too, and follows no link. Returns whether it
 * is gone. */
bool scratch_remove(const char *path);

#endif
