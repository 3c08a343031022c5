/* The lines of a function in its source. Debug information gives only that of its name. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_EXTENT_H
#define FLAMEFOLD_AGGREGATE_COMMITS_EXTENT_H

#include "aggregate/base/span.h"

/* The last line of the function that starts at line `start`, counted from 1. It goes by
 * indentation, which nearly every language and style has in common. */
uint32_t extent_last_line(struct span source, uint32_t start);

/* Its first line, with what belongs to it above its name: a type, attributes or decorators. */
uint32_t extent_first_line(struct span source, uint32_t start);

#endif
