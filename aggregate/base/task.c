#include "aggregate/base/task.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "aggregate/base/alloc.h"

bool task_try(struct task_thread *task, bool allowed, void *(*work)(void *), void *context)
{
    return task->running = allowed && pthread_create(&task->thread, NULL, work, context) == 0;
}

void task_start(struct task_thread *task, bool allowed, void *(*work)(void *), void *context)
{
    if (!task_try(task, allowed, work, context))
        work(context);
}

void task_wait(struct task_thread *task)
{
    if (task->running)
        pthread_join(task->thread, NULL);
    task->running = false;
}

struct loop {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

static void *take_indexes(void *context)
{
    struct loop *loop = context;
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->work(loop->context, index);
    return NULL;
}

void task_for_each(size_t threads, size_t count, void (*work)(void *context, size_t index),
                   void *context)
{
    struct loop loop = {work, context, count, 0};
    threads = threads < count ? threads : count;
    struct task_thread *helpers = alloc_zeroed(threads, sizeof *helpers);
    for (size_t i = 1; i < threads; i++)
        task_try(&helpers[i], true, take_indexes, &loop);
    take_indexes(&loop);
    for (size_t i = 1; i < threads; i++)
        task_wait(&helpers[i]);
    free(helpers);
}

void task_wait_for_turn(struct task_turns *turns, size_t index)
{
    pthread_mutex_lock(&turns->lock);
    while (turns->next != index)
        pthread_cond_wait(&turns->passed, &turns->lock);
    pthread_mutex_unlock(&turns->lock);
}

void task_end_turn(struct task_turns *turns)
{
    pthread_mutex_lock(&turns->lock);
    turns->next++;
    pthread_cond_broadcast(&turns->passed);
    pthread_mutex_unlock(&turns->lock);
}

size_t usable_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 2;
}
