/* How long a command's threads were ready to run while their CPUs were taken. The kernel forgets
 * that when a thread ends, so they are looked at while they live. */
#ifndef FLAMEFOLD_RECORD_QUEUEING_H
#define FLAMEFOLD_RECORD_QUEUEING_H

#include <stdint.h>

#include "aggregate/base/registry.h"

/* All zeros has seen nothing yet. */
struct queueing {
    struct registry threads;
    uint64_t next_look; /* On the monotonic clock. */
};

/* Looks at the threads of `pid` and its descendants, if that is due. */
void queueing_update(struct queueing *queueing, int32_t pid);

/* The time in the queue that goes with `cpu_ns`, if what was missed is like what was seen. It is 0
 * where the kernel does not tell. Frees what was seen. */
uint64_t queueing_finish(struct queueing *queueing, uint64_t cpu_ns);

#endif
