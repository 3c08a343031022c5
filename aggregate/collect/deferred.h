/* Holds samples whose user frames come in a later record, which the kernel writes when the thread
 * returns to user space. All zeros holds none. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_DEFERRED_H
#define FLAMEFOLD_AGGREGATE_COLLECT_DEFERRED_H

#include "aggregate/collect/trace.h"

/* A sample, and what is to be done with it once its stack is whole. */
struct held_sample {
    struct sample_origin origin;
    void (*deliver)(void *context, const struct held_sample *sample, struct frame_span stack);
    void *context;
    union { /* For `deliver`. */
        enum wait wait;
        struct {
            uint64_t pfn, order;
            uint32_t ticket;
        } pages;
    };
    /* Its frames are just the sampled one, which the user frames start with too. */
    bool is_in_user_mode;
};

struct deferred_samples {
    struct registry threads;
    uint64_t unanswered; /* Samples that had to do without their user frames. */
};

/* Tells of a sample that has such a cookie, before anything is added with it. A thread has one for
 * each visit to the kernel, so a new one ends the wait for the old. */
void deferred_expect(struct deferred_samples *deferred, struct deferral deferral);

/* Delivers the sample: at once, unless its origin has a deferral that is still expected. */
void deferred_add(struct deferred_samples *deferred, const struct held_sample *sample,
                  struct frame_span stack);

/* The same for a sample that only needs collector_add(). */
void deferred_collect(struct deferred_samples *deferred, struct collector *collector,
                      const struct sample_origin *origin, struct frame_span stack,
                      bool is_in_user_mode);

void deferred_answer(struct deferred_samples *deferred, struct deferral deferral,
                     struct frame_span user_frames, bool truncated);

/* Delivers every sample that is still held, as truncated, and frees everything. */
void deferred_finish(struct deferred_samples *deferred);

#endif
