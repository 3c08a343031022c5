#include "aggregate/base/task.h"

#include <sched.h>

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

size_t usable_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 2;
}
