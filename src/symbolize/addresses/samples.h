/* Gives each sample its thread and its frames, and passes it to the collector and the tracer. */
#ifndef FLAMEFOLD_SYMBOLIZE_ADDRESSES_SAMPLES_H
#define FLAMEFOLD_SYMBOLIZE_ADDRESSES_SAMPLES_H

#include "aggregate/collect/tracer.h"
#include "src/symbolize/addresses/postponed.h"
#include "src/symbolize/android/java_frames.h"

struct samples {
    struct collector *collector;
    struct stack stack;
    struct postponed_samples postponed;
    struct java_frames java;
    struct tracer tracer;
    uint64_t count, without_chain;
};

/* The struct must not move afterwards. */
void samples_init(struct samples *samples, struct processes *processes, struct resolver *resolver);

/* These take RECORD_SAMPLE, RECORD_COUNTED_SAMPLE and RECORD_DEFERRED. */
void samples_add(struct samples *samples, const struct record *record);
void samples_add_counted(struct samples *samples, const struct record *record);
void samples_add_user_frames(struct samples *samples, const struct record *record);

/* Brings what is known of a process's compiled code up to a time, which no later sample precedes.
 */
void samples_advance_code(struct samples *samples, struct process *process, uint64_t time);

/* Adds what was held back, reports, and frees all. */
void samples_finish(struct samples *samples);

#endif
