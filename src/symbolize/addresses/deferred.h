/* Holds samples whose user frames come in a later record, which the kernel writes when the thread
 * returns to user space. To begin, set `collector` and leave the rest zero. */
#ifndef FLAMEFOLD_SYMBOLIZE_ADDRESSES_DEFERRED_H
#define FLAMEFOLD_SYMBOLIZE_ADDRESSES_DEFERRED_H

#include "aggregate/collect/collector.h"

struct deferred_samples {
    struct collector *collector;
    struct registry by_tid;
    uint64_t unanswered; /* Samples that had to do without their user frames. */
};

/* Keeps a sample with its kernel frames. One taken in user mode holds just the sampled frame,
 * `only_if_unanswered`, since the user frames start with that too. */
void deferred_hold(struct deferred_samples *deferred, const struct sample_origin *origin,
                   uint64_t cookie, const location_id *frames, size_t depth,
                   bool only_if_unanswered);

/* Completes the thread's samples that have this cookie. */
void deferred_answer(struct deferred_samples *deferred, int32_t tid, uint64_t cookie,
                     const location_id *frames, size_t depth, bool truncated);

/* Adds every sample that is still held, as truncated, and frees everything. */
void deferred_finish(struct deferred_samples *deferred);

#endif
