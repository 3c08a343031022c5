/* Whether the total, the wall time and the memory are within their limits. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_GATES_H
#define FLAMEFOLD_AGGREGATE_COMPARE_GATES_H

#include "aggregate/compare/blame.h"
#include "aggregate/compare/resources.h"

/* Of one thing that must not grow. */
enum gate {
    GATE_PASSED,
    GATE_OPEN /* It looks too large, but noise could be the cause. */,
    GATE_FAILED
};

/* All zeros if they are not judged. */
struct gates {
    enum gate total, wall, memory;
    double total_limit;      /* In percent. */
    double machine_doubt;    /* The points that an unsteady machine adds to that. */
    bool is_waiting;         /* Wall time is up, and CPU time does not explain it. */
    bool is_wall_near_limit; /* More runs might take it over. */
};

/* `accepted_wait` is wall time that the user lets pass. */
struct gates gates_judge(const struct blame *blame,
                         const struct resource_change resources[RESOURCES], double accepted_wait);

#endif
