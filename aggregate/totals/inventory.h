/* Where a profile's samples fell, over all its events. These are counts, since the weights of
 * different events cannot be added. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_INVENTORY_H
#define FLAMEFOLD_AGGREGATE_TOTALS_INVENTORY_H

#include "aggregate/model/profile.h"

struct module_use {
    const struct module *module;
    uint64_t samples; /* Whose leaf is in it. */
    uint64_t unnamed; /* Of those, the ones whose leaf has no name. */
    bool on_stacks;   /* It holds a frame of some stack. */
};

struct inventory {
    uint64_t samples, unnamed, truncated;
    ARRAY(struct module_use) modules; /* Most samples first. */
};

void inventory_build(struct inventory *inventory, const struct profile *profile);
void inventory_free(struct inventory *inventory);

#endif
