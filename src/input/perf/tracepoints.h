/* The fields of tracepoint samples, found by the formats that the recording itself holds: their
 * offsets differ between kernels. A zeroed struct is ready for use. */
#ifndef FLAMEFOLD_INPUT_PERF_TRACEPOINTS_H
#define FLAMEFOLD_INPUT_PERF_TRACEPOINTS_H

#include "aggregate/base/cursor.h"
#include "aggregate/collect/trace.h"

struct tracepoints {
    struct registry formats; /* By the tracepoint's id. */
    bool swapped;
    uint64_t page_size;
};

/* Reads perf's tracing data. Damage leaves the cursor overrun. */
void tracepoints_read(struct tracepoints *tracepoints, struct cursor *data,
                      struct profile *profile);

/* As in "sched:sched_switch", or NULL. */
const char *tracepoints_name(const struct tracepoints *tracepoints, uint64_t id);

/* Fills in `fields`, whose kind is set, and marks it decoded if `raw` holds all that is needed. */
void tracepoints_decode(const struct tracepoints *tracepoints, uint64_t id, struct span raw,
                        struct profile *profile, struct trace_fields *fields);

void tracepoints_free(struct tracepoints *tracepoints);

#endif
