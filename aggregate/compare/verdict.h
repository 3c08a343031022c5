/* The last step of a comparison: its findings, what fails the gate, and whether that is settled. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_VERDICT_H
#define FLAMEFOLD_AGGREGATE_COMPARE_VERDICT_H

#include "aggregate/compare/findings.h"
#include "aggregate/compare/resources.h"

enum outcome { OUTCOME_UNCHANGED, OUTCOME_REGRESSION, OUTCOME_IMPROVEMENT, OUTCOME_INCONCLUSIVE };

/* Of one thing that must not grow. */
enum gate {
    GATE_PASSED,
    GATE_OPEN /* It looks too large, but noise could be the cause. */,
    GATE_FAILED
};

struct verdict {
    enum outcome outcome;
    const char *reason; /* Our own words: why it is inconclusive, else NULL. */
    enum gate total, wall, memory;
    double total_limit; /* In percent. */
    bool is_net_faster;

    /* The slowdown that would have shown nine times in ten, as a weight: for pairs wherever it is,
     * and otherwise in any one function. */
    double detectable;
    size_t pairs_needed; /* About how many would settle what is open; 0 if none would, or nothing
                            is. */
    bool is_settled;     /* More pairs are unlikely to change the outcome. */
    bool needs_wall;     /* But more runs alone could. */
    bool is_waiting;     /* Wall time is up, and CPU time does not explain it. */
    bool may_be_fixed_time;
};

/* `accepted_wait` is wall time that the user lets pass. Fills `findings`, by kind, and leaves them
 * for findings_finish(). */
struct verdict verdict_decide(const struct blame *blame,
                              const struct resource_change resources[RESOURCES],
                              double accepted_wait, struct findings findings[FINDING_KINDS]);

#endif
