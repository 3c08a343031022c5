/* The names of the frames that stand for threads, processes, CPUs and labels. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_GROUPS_H
#define FLAMEFOLD_AGGREGATE_VIEW_GROUPS_H

#include "aggregate/view/options.h"

struct groups {
    struct registry pools, names;
};

void groups_init(struct groups *groups, const struct profile *profile);
void groups_free(struct groups *groups);

/* It lasts as long as the groups. NULL if the input does not tell what this group needs. */
const char *groups_name(struct groups *groups, const struct root *root, struct group group);

/* Whether this is the name of a frame that one of these groups makes from a label. */
bool groups_name_is_label(const struct group_list *list, const char *name);

#endif
