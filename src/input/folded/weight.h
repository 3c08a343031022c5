/* Weights written as decimal numbers, which may have fractions though the model's have none. */
#ifndef FLAMEFOLD_INPUT_FOLDED_WEIGHT_H
#define FLAMEFOLD_INPUT_FOLDED_WEIGHT_H

#include "aggregate/collector.h"

/* `digits` divided by ten to the power of `decimals`. */
struct decimal {
    uint64_t digits;
    unsigned decimals; /* As few as will do, and at most 9: the rest are rounded off. */
};

/* The whole span, as in 12, 0.25 or 1.5e-05. */
bool weight_parse(struct span text, struct decimal *number);

/* The number as a weight of `event`. If it has more decimals than any before, all that the event
 * holds is scaled up first. */
uint64_t weight_scale(struct collector *collector, struct event *event, struct decimal number);

/* Says by how much the event's weights were multiplied, if they were. */
void weight_note_scale(struct collector *collector, const struct event *event);

#endif
