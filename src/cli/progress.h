/* A line on the terminal while the work takes long. Where stderr is no terminal there is none. */
#ifndef FLAMEFOLD_CLI_PROGRESS_H
#define FLAMEFOLD_CLI_PROGRESS_H

#include "aggregate/base/task.h"
#include "src/symbolize/symbolizer.h"

/* All zeros is one that is not shown. */
struct progress {
    struct reading_position position;
    atomic_bool has_read;
    struct task_thread task;
    pthread_mutex_t lock;
    pthread_cond_t stopping;
    bool stopped;
};

void progress_start(struct progress *progress);

/* Wipes the line. Call it before anything else is written to the terminal. */
void progress_stop(struct progress *progress);

/* Says that the inputs are read. Stops if the result goes to `output` and that is the terminal. */
void progress_end_reading(struct progress *progress, const char *output);

/* Says what is being downloaded, now and then, whether or not stderr is a terminal. */
void progress_show_download(const struct download *download);

#endif
