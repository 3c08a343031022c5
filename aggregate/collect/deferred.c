#include "aggregate/collect/deferred.h"

#include <stdlib.h>

struct frame_array {
    location_id *items;
    size_t count, capacity;
};

struct waiting_sample {
    struct held_sample sample;
    size_t first, depth; /* Within the thread's frames. */
};

struct waiting_thread {
    uint64_t key[2];
    uint64_t expected, answered; /* Cookies. */
    size_t expecting;            /* Samples that have the first. */
    ARRAY(struct waiting_sample) samples;
    struct frame_array frames, user_frames, joined;
    bool truncated;
};

/* Many threads share the id 0, and all share a missing one. Then only the cookie tells them apart.
 */
static struct waiting_thread *thread_of(struct deferred_samples *deferred, struct deferral deferral)
{
    uint64_t key[] = {(uint32_t)deferral.tid, deferral.tid > 0 ? 0 : deferral.cookie};
    return registry_intern(&deferred->threads, key, sizeof key, sizeof(struct waiting_thread));
}

static void append(struct frame_array *array, struct frame_span stack)
{
    ARRAY_RESERVE(*array, array->count + stack.depth);
    for (size_t i = 0; i < stack.depth; i++)
        array->items[array->count++] = stack.frames[i];
}

static void deliver(struct waiting_thread *thread, struct held_sample sample,
                    struct frame_span stack, uint64_t cookie)
{
    bool is_answered = cookie == thread->answered;
    size_t user_depth = is_answered ? thread->user_frames.count : 0;
    thread->joined.count = 0;
    if (!user_depth || !sample.is_in_user_mode)
        append(&thread->joined, stack);
    append(&thread->joined, (struct frame_span){thread->user_frames.items, user_depth});
    sample.origin.truncated = !is_answered || thread->truncated;
    sample.deliver(sample.context, &sample,
                   (struct frame_span){thread->joined.items, thread->joined.count});
}

static void release(struct deferred_samples *deferred, struct waiting_thread *thread)
{
    for (size_t i = 0; i < thread->samples.count; i++) {
        const struct waiting_sample *waiting = &thread->samples.items[i];
        deliver(thread, waiting->sample,
                (struct frame_span){thread->frames.items + waiting->first, waiting->depth},
                thread->expected);
    }
    deferred->unanswered += thread->expected == thread->answered ? 0 : thread->expecting;
    thread->samples.count = thread->frames.count = thread->expecting = 0;
    thread->expected = 0;
}

void deferred_expect(struct deferred_samples *deferred, struct deferral deferral)
{
    struct waiting_thread *thread = deferral.cookie ? thread_of(deferred, deferral) : NULL;
    if (!thread || deferral.cookie == thread->answered)
        return;
    if (thread->expected != deferral.cookie)
        release(deferred, thread);
    thread->expected = deferral.cookie;
    thread->expecting++;
}

void deferred_add(struct deferred_samples *deferred, const struct held_sample *sample,
                  struct frame_span stack)
{
    struct deferral deferral = sample->origin.deferral;
    if (!deferral.cookie) {
        sample->deliver(sample->context, sample, stack);
        return;
    }
    struct waiting_thread *thread = thread_of(deferred, deferral);
    if (deferral.cookie != thread->expected) {
        deliver(thread, *sample, stack, deferral.cookie);
        return;
    }
    ARRAY_PUSH(thread->samples,
               (struct waiting_sample){*sample, thread->frames.count, stack.depth});
    append(&thread->frames, stack);
}

static void collect(void *collector, const struct held_sample *sample, struct frame_span stack)
{
    collector_add(collector, &sample->origin, stack.frames, stack.depth);
}

void deferred_collect(struct deferred_samples *deferred, struct collector *collector,
                      const struct sample_origin *origin, struct frame_span stack,
                      bool is_in_user_mode)
{
    if (!origin->deferral.cookie)
        collector_add(collector, origin, stack.frames, stack.depth);
    else
        deferred_add(deferred,
                     &(struct held_sample){.origin = *origin,
                                           .deliver = collect,
                                           .context = collector,
                                           .is_in_user_mode = is_in_user_mode},
                     stack);
}

void deferred_answer(struct deferred_samples *deferred, struct deferral deferral,
                     struct frame_span user_frames, bool truncated)
{
    struct waiting_thread *thread = thread_of(deferred, deferral);
    thread->answered = deferral.cookie;
    thread->truncated = truncated;
    thread->user_frames.count = 0;
    append(&thread->user_frames, user_frames);
    if (thread->expected == deferral.cookie)
        release(deferred, thread);
}

void deferred_finish(struct deferred_samples *deferred)
{
    for (size_t i = 0; i < deferred->threads.count; i++) {
        struct waiting_thread *thread = deferred->threads.items[i];
        release(deferred, thread);
        free(thread->samples.items);
        free(thread->frames.items);
        free(thread->user_frames.items);
        free(thread->joined.items);
    }
    registry_free(&deferred->threads);
}
