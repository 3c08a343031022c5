/* What our own recorders know of a run besides its samples. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_MEASURES_H
#define FLAMEFOLD_AGGREGATE_MODEL_MEASURES_H

#include <stdbool.h>
#include <stdint.h>

/* Of the user's command and its children. All zeros for an input that another tool recorded. */
struct measures {
    uint64_t runs; /* More than 1 if runs were merged. The times and the work are then sums. */
    uint64_t wall_ns, cpu_ns;
    uint64_t peak_rss_bytes; /* Of the largest process. */
    double work;             /* In the command's own unit; 0 if it is not known. */
    bool is_together;        /* It shared its CPU with another run, which the wall time includes. */
    uint64_t queued_ns;      /* That its threads waited for a CPU, in all; 0 if it is not known. */
};

/* A run's part in a comparison that `record` made. All zeros for any other run. */
struct pairing {
    uint64_t id;           /* The same in both runs of a pair, and in no other. */
    bool is_sequential;    /* The results so far decided how many pairs there are. */
    bool is_of_waits;      /* It is in no pair, and was recorded only to see where it waits. */
    struct measures alone; /* Some runs together are also made once alone. */
};

/* What a recorder could not see. Saved profiles hold these values. */
enum blind_spot {
    BLIND_TO_KERNEL_TIME = 1 << 0,   /* It is in no sample. */
    BLIND_TO_KERNEL_FRAMES = 1 << 1, /* The kernel's time is on the user stack that caused it. */
    BLIND_TO_STACKS = 1 << 2,        /* All the CPU time is in one frame with no name. */
};

/* The measures of both together. What either lacks is lacking in the sum, since a part would pass
 * for the whole. */
static inline struct measures measures_sum(struct measures a, struct measures b)
{
    if (!a.runs || !b.runs)
        return (struct measures){0};
    return (struct measures){
        .runs = a.runs + b.runs,
        .wall_ns = a.wall_ns + b.wall_ns,
        .cpu_ns = a.cpu_ns + b.cpu_ns,
        .peak_rss_bytes = a.peak_rss_bytes > b.peak_rss_bytes ? a.peak_rss_bytes : b.peak_rss_bytes,
        .work = a.work > 0 && b.work > 0 ? a.work + b.work : 0,
        .is_together = a.is_together || b.is_together,
        .queued_ns = a.queued_ns + b.queued_ns,
    };
}

#endif
