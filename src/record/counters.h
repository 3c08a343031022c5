/* The kernel's events for one recording: one for each thread and CPU, writing into that CPU's ring.
 */
#ifndef FLAMEFOLD_RECORD_COUNTERS_H
#define FLAMEFOLD_RECORD_COUNTERS_H

#include "src/input/perf/events.h"
#include "src/record/recorder.h"
#include "src/record/rings.h"

/* A sample holds the fixed fields, its call chain, and then the stack fields. Where stacks are not
 * copied, the copy has 0 bytes. */
#define SAMPLE_FIXED_FIELDS                                                                        \
    (SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_CPU | SAMPLE_PERIOD)
#define SAMPLE_STACK_FIELDS (SAMPLE_REGS_USER | SAMPLE_STACK_USER)

/* All zeros is none. */
struct counters {
    struct perf_event_attr attrs[2]; /* The second is for `adds_frame_pointers`. */
    size_t attr_count;
    ARRAY(struct open_counter) open;
};

/* Fails if the event is not one of the clocks, faults and generic hardware events. */
bool counters_parse_event(const char *event, struct perf_event_attr *attr, struct error *err);

/* Opens them, disabled. It settles for user space if the kernel may not be seen, and for cpu-clock
 * if there are no cycles. counters_close() is needed either way. */
bool counters_open(struct counters *counters, const struct recording *recording,
                   const struct rings *rings, struct error *err);
void counters_close(struct counters *counters);

/* Tells the decoder what they are. */
void counters_describe(const struct counters *counters, struct perf_events *events);

/* With those that threads have inherited from them. */
void counters_enable(const struct counters *counters, bool enabled);

#endif
