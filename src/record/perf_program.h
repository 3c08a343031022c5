/* Finds the `perf` program, and runs it beside us. */
#ifndef FLAMEFOLD_RECORD_PERF_PROGRAM_H
#define FLAMEFOLD_RECORD_PERF_PROGRAM_H

#include <sys/types.h>

#include "aggregate/base/buffer.h"

/* Where Ubuntu keeps perf for each kernel. Its /usr/bin/perf only picks the running kernel's. */
#define UBUNTU_PERFS "/usr/lib/linux-tools*/{,*/}perf"

/* perf on the PATH if that works, else the newest that matches the glob `others` and does. */
bool perf_program_find(const char *others, struct buffer *path, struct error *err);

struct perf_process {
    pid_t pid;
    int input, output; /* Pipes to its stdin and from its stdout. */
    int messages;      /* A file in memory with its stderr. */
};

/* It gets a process group of its own, so that Ctrl-C does not reach it. `words` end in NULL. */
bool perf_process_start(struct perf_process *process, const char *const *words, struct error *err);

/* Waits for it to end by itself, and says whether that was a failure. It must still be finished. */
bool perf_process_fails(const struct perf_process *process);

/* Closes its stdin and waits for it. A failure gives all that it said, on one line. */
bool perf_process_finish(struct perf_process *process, struct error *err);

#endif
