/* Finds hot spots where no function has much weight of its own, by the shape of the calls alone. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_CALL_SEARCH_H
#define FLAMEFOLD_AGGREGATE_TOTALS_CALL_SEARCH_H

#include "aggregate/totals/hot_spots.h"

/* Adds up to `most` spots for the stacks that end at the nodes marked `open`, and unmarks those
 * that they explain. Each is as deep as it can be while it still holds its weight. */
void call_search(const struct view *view, bool *open, size_t most, struct hot_spots *spots);

#endif
