/* Joins two profiles that were read side by side. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_MERGE_H
#define FLAMEFOLD_AGGREGATE_MODEL_MERGE_H

#include "aggregate/model/profile.h"

/* Makes `profile` what it would be if the inputs of `later` had been read into it. Returns false
 * and changes nothing where only that reading can tell: if units or decimals must be reconciled, a
 * limit is passed, or `later` has an inventory or scheduler and page activity. */
bool profile_merge(struct profile *profile, const struct profile *later);

#endif
