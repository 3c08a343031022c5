/* Matches the lines of a function in two builds by their weights alone, where an edit has moved
 * some of them. Lines keep their order, and those between two edits move alike. */
#ifndef FLAMEFOLD_AGGREGATE_STATISTICS_ALIGNMENT_H
#define FLAMEFOLD_AGGREGATE_STATISTICS_ALIGNMENT_H

#include <stdint.h>

#include "aggregate/base/alloc.h"

struct weighed_line {
    int64_t number; /* From the start of the function. */
    double weight;  /* Above 0. */
};

/* By rising number. */
struct weighed_lines {
    struct weighed_line *items;
    size_t count, capacity;
};

#define NO_MATCH SIZE_MAX

/* For each line of the head, the index of its match in the base, or NO_MATCH. Time and memory
 * follow the product of the counts. The caller frees the array. */
size_t *align_lines(const struct weighed_lines *base, const struct weighed_lines *head);

#endif
