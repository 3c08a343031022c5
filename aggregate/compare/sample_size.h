/* How much one sample weighs, in an input that gives weights but no counts. Without that there is
 * no telling how much of a difference is chance. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_SAMPLE_SIZE_H
#define FLAMEFOLD_AGGREGATE_COMPARE_SAMPLE_SIZE_H

#include "aggregate/model/tree.h"

/* A guess from the weights of the stacks, which errs towards fewer samples; 1 if they seem to be
 * counts themselves. */
double sample_size_guess(const struct tree *tree);

#endif
