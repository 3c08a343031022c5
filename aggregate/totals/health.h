/* Signs that a recording was made in a way that hides what it should show. They are about the
 * chosen event and threads as recorded, before any filter removes frames. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_HEALTH_H
#define FLAMEFOLD_AGGREGATE_TOTALS_HEALTH_H

#include "aggregate/view/view.h"

struct health {
    struct tally total;
    /* The stacks whose nearest own frame is native code with no source file, and the module that
     * holds most of their weight. */
    struct tally without_source;
    const struct module *module_without_source;
};

struct health health_of(const struct view *view);

/* By module: the weight of the view's stacks that end in it with no name, if its symbols were
 * looked for and none were found. The caller frees the array. */
uint64_t *health_weights_without_symbols(const struct view *view);

#endif
