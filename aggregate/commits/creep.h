/* Finds creep: many slowdowns, each too small to be a step, that add up to the threshold. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_CREEP_H
#define FLAMEFOLD_AGGREGATE_COMMITS_CREEP_H

#include "aggregate/commits/track.h"

/* Fills in the track's creeps. `tracks` share the 1% chance of a false alarm. */
void creep_find(struct track *track, size_t tracks);

#endif
