/* Folded stacks may have weights such as 1.25, but the model's weights are integers. So all weights
 * of such an event are multiplied by a power of ten, and the event records which. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_DECIMALS_H
#define FLAMEFOLD_AGGREGATE_COLLECT_DECIMALS_H

#include "aggregate/collect/collector.h"

enum { MOST_DECIMALS = 9 };

/* `digits` divided by ten to the power of `decimals`. */
struct decimal {
    uint64_t digits;
    unsigned decimals;
};

/* UINT64_MAX on overflow, which the collector then reports. */
uint64_t times_ten(uint64_t value, unsigned times);

/* The number as a weight of `event`. If it has more decimals than any before, all that the event
 * holds is scaled up first. */
uint64_t decimals_scale(struct collector *collector, struct event *event, struct decimal number);

/* Says by how much the event's weights were multiplied, if they were. */
void decimals_note(struct collector *collector, const struct event *event);

#endif
