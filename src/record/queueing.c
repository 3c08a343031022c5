#include "src/record/queueing.h"

#include <stdlib.h>

#include "src/record/clock.h"
#include "src/record/proc.h"

/* The pause after a look is at least this long, and so many times its CPU time. */
enum { LEAST_PAUSE_MS = 40, PAUSE_FACTOR = 50 };

struct thread_times {
    int32_t tid; /* The key. */
    struct schedule schedule;
};

static void look_at(struct queueing *queueing, int32_t tid)
{
    struct mapped_file file = proc_read(tid, "schedstat");
    struct thread_times now = {tid, proc_parse_schedule(file.bytes)};
    if (now.schedule.cpu_ns)
        *(struct thread_times *)registry_intern(&queueing->threads, &tid, sizeof tid, sizeof now) =
            now;
    mapped_file_close(&file);
}

void queueing_update(struct queueing *queueing, int32_t pid)
{
    if (monotonic_ns() < queueing->next_look)
        return;
    uint64_t start = thread_cpu_ns();
    /* The first call comes as the command starts, when there is nothing to see. */
    struct id_list family = queueing->next_look ? proc_family(pid) : (struct id_list){0};
    for (size_t i = 0; i < family.count; i++) {
        struct id_list threads = proc_threads(family.items[i]);
        for (size_t j = 0; j < threads.count; j++)
            look_at(queueing, threads.items[j]);
        free(threads.items);
    }
    free(family.items);
    uint64_t pause = PAUSE_FACTOR * (thread_cpu_ns() - start);
    queueing->next_look =
        monotonic_ns() + (pause > LEAST_PAUSE_MS * NS_A_MS ? pause : LEAST_PAUSE_MS * NS_A_MS);
}

uint64_t queueing_finish(struct queueing *queueing, uint64_t cpu_ns)
{
    double running = 0, queued = 0;
    for (size_t i = 0; i < queueing->threads.count; i++) {
        const struct thread_times *thread = queueing->threads.items[i];
        running += (double)thread->schedule.cpu_ns;
        queued += (double)thread->schedule.queued_ns;
    }
    registry_free(&queueing->threads);
    /* A small part says too little of the rest. */
    return running > (double)cpu_ns / 10 ? (uint64_t)((double)cpu_ns * queued / running) : 0;
}
