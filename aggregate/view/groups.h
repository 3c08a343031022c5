/* The names of the frames that stand for threads, processes and CPUs. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_GROUPS_H
#define FLAMEFOLD_AGGREGATE_VIEW_GROUPS_H

#include "aggregate/view/options.h"

struct groups {
    struct profile *profile;
    struct registry pools;
};

void groups_init(struct groups *groups, struct profile *profile);
void groups_free(struct groups *groups);

/* Interned, or NULL if the input does not tell what this grouping needs. */
const char *groups_name(struct groups *groups, const struct root *root, enum grouping grouping);

#endif
