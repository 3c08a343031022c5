#include "src/symbolize/addresses/deferred.h"

#include <stdlib.h>

struct held_sample {
    struct sample_origin origin;
    size_t first, depth; /* Within the thread's frames. */
    bool only_if_unanswered;
};

/* A thread has one cookie for each visit to the kernel, so a new one ends the wait for the old. */
struct waiting_thread {
    int32_t tid; /* The key. */
    uint64_t cookie;
    ARRAY(struct held_sample) samples;
    ARRAY(location_id) frames;
};

static void add_frames(struct waiting_thread *thread, const location_id *frames, size_t depth)
{
    for (size_t i = 0; i < depth; i++)
        ARRAY_PUSH(thread->frames, frames[i]);
}

static void release(struct deferred_samples *deferred, struct waiting_thread *thread,
                    const location_id *user_frames, size_t user_depth, bool truncated)
{
    size_t end = thread->frames.count;
    for (size_t i = 0; i < thread->samples.count; i++) {
        struct held_sample *sample = &thread->samples.items[i];
        size_t depth = user_depth && sample->only_if_unanswered ? 0 : sample->depth;
        /* The joined stack is built at the end of the array that it is copied from. So room is made
         * first, since growing would move that array. */
        ARRAY_RESERVE(thread->frames, end + depth + user_depth);
        add_frames(thread, thread->frames.items + sample->first, depth);
        add_frames(thread, user_frames, user_depth);
        sample->origin.truncated = truncated;
        collector_add(deferred->collector, &sample->origin, thread->frames.items + end,
                      depth + user_depth);
        thread->frames.count = end;
    }
    thread->samples.count = thread->frames.count = 0;
}

static void give_up(struct deferred_samples *deferred, struct waiting_thread *thread)
{
    deferred->unanswered += thread->samples.count;
    release(deferred, thread, NULL, 0, true);
}

void deferred_hold(struct deferred_samples *deferred, const struct sample_origin *origin,
                   uint64_t cookie, const location_id *frames, size_t depth,
                   bool only_if_unanswered)
{
    struct waiting_thread *thread =
        registry_intern(&deferred->by_tid, &origin->tid, sizeof origin->tid, sizeof *thread);
    if (thread->cookie != cookie)
        give_up(deferred, thread);
    thread->cookie = cookie;
    ARRAY_PUSH(thread->samples,
               (struct held_sample){*origin, thread->frames.count, depth, only_if_unanswered});
    add_frames(thread, frames, depth);
}

void deferred_answer(struct deferred_samples *deferred, int32_t tid, uint64_t cookie,
                     const location_id *frames, size_t depth, bool truncated)
{
    struct waiting_thread *thread = registry_find(&deferred->by_tid, &tid, sizeof tid);
    if (thread && thread->cookie == cookie)
        release(deferred, thread, frames, depth, truncated);
}

void deferred_finish(struct deferred_samples *deferred)
{
    for (size_t i = 0; i < deferred->by_tid.count; i++) {
        struct waiting_thread *thread = deferred->by_tid.items[i];
        give_up(deferred, thread);
        free(thread->samples.items);
        free(thread->frames.items);
    }
    registry_free(&deferred->by_tid);
}
