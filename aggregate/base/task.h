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

/* Calls `work` with each index below `count`, on up to `threads` threads of which the caller's is
 * one. Indexes are handed out in rising order. Returns when all calls have. */
void task_for_each(size_t threads, size_t count, void (*work)(void *context, size_t index),
                   void *context);

/* Lets the calls of task_for_each() do a part of their work one at a time, in the order of their
 * indexes. Each of them must then take its turn, once. */
struct task_turns {
    pthread_mutex_t lock;
    pthread_cond_t passed;
    size_t next;
};

#define TASK_TURNS_INIT                                                                            \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0                                     \
    }

/* Returns at once if the turn has begun. */
void task_wait_for_turn(struct task_turns *turns, size_t index);
void task_end_turn(struct task_turns *turns);

/* How many this thread may run on. */
size_t usable_cpus(void);

#endif
