/* Work done beside the caller's. No result may depend on whether it was. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_TASK_H
#define FLAMEFOLD_AGGREGATE_BASE_TASK_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* All zeros is one that is not running. */
struct task_thread {
    pthread_t thread;
    bool running;
};

/* Starts `work` on a thread of its own. False if that is not `allowed` or not possible, and the
 * caller must then do the work itself. */
bool task_try(struct task_thread *task, bool allowed, void *(*work)(void *), void *context);

/* The same, but does the work at once if it cannot be started. */
void task_start(struct task_thread *task, bool allowed, void *(*work)(void *), void *context);

void task_wait(struct task_thread *task);

/* How many this thread may run on. */
size_t usable_cpus(void);

#endif
