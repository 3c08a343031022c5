/* Where a function ends in its source. Debug information says only where it starts. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_EXTENT_H
#define FLAMEFOLD_AGGREGATE_COMMITS_EXTENT_H

#include "aggregate/base/span.h"

/* The last line of the function that starts at line `start`, counted from 1. It goes by
 * indentation, which nearly every language and style has in common. */
uint32_t extent_last_line(struct span source, uint32_t start);

#endif
