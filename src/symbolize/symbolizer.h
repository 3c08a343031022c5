/* Takes one input's records, in time order, and adds its samples to the profile as stacks. */
#ifndef FLAMEFOLD_SYMBOLIZE_SYMBOLIZER_H
#define FLAMEFOLD_SYMBOLIZE_SYMBOLIZER_H

#include "aggregate/collect/tracer.h"
#include "src/symbolize/addresses/deferred.h"
#include "src/symbolize/addresses/stack.h"
#include "src/symbolize/android/java_frames.h"

struct symbolizer {
    struct collector *collector;
    struct resolver resolver; /* Readers give it build ids and embedded symbols. */
    struct processes processes;
    struct stack stack;
    struct java_frames java;
    struct deferred_samples deferred;
    struct tracer tracer;
    uint64_t samples, samples_without_chain;
    uint64_t lost_records, lost_samples, lost_sample_totals;
};

/* The symbolizer must not move afterwards. */
void symbolizer_init(struct symbolizer *symbolizer, const struct symbol_context *context);

/* Says that the records are simpleperf's. Call it before the first sample. */
void symbolizer_expect_simpleperf(struct symbolizer *symbolizer);

/* Says that the input has no mapping at all, so that addresses are shown as they are. */
void symbolizer_expect_no_mappings(struct symbolizer *symbolizer);

/* Says that the records' times are CLOCK_MONOTONIC's. */
void symbolizer_expect_monotonic_clock(struct symbolizer *symbolizer);

void symbolizer_apply(struct symbolizer *symbolizer, const struct record *record);

/* Adds what was held back, reports on the input's health, and frees everything. */
void symbolizer_finish(struct symbolizer *symbolizer);

#endif
