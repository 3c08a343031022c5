/* Weights written as decimal numbers. */
#ifndef FLAMEFOLD_INPUT_FOLDED_WEIGHT_H
#define FLAMEFOLD_INPUT_FOLDED_WEIGHT_H

#include "aggregate/collect/decimals.h"

/* The whole span, as in 12, 0.25 or 1.5e-05. It gets as few decimals as will do, and at most six
 * unless it is below a thousandth. */
bool weight_parse(struct span text, struct decimal *number);

#endif
