/* Hot spots for time off the CPU, where every stack ends in the scheduler: who waits, and in what.
 */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_WAITS_H
#define FLAMEFOLD_AGGREGATE_TOTALS_WAITS_H

#include "aggregate/totals/hot_spots.h"

bool view_is_of_waits(const struct view *view);

/* Adds a spot for each own function and call that it waits in; or with no own code, for each thread
 * and call. */
void waits_find(const struct view *view, struct hot_spots *spots);

#endif
