/* The stacks that a view's options select, with their locations as they were recorded and not as
 * the view names or groups them. This is what gets saved. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_SELECTION_H
#define FLAMEFOLD_AGGREGATE_VIEW_SELECTION_H

#include "aggregate/view/view.h"

struct selection {
    struct tree tree; /* Its keys are as in the profile's tree, but see selection_location(). */
    struct times times;
    const struct profile *profile;
    const struct frames *frames;
    struct registry merged; /* The locations that folding recursion made. */
};

/* The stacks are of every event, unless the options name one. */
void selection_build(struct selection *selection, const struct view *view);
void selection_free(struct selection *selection);

/* The location that a key stands for. */
const struct location *selection_location(const struct selection *selection, uint32_t key);

/* How the view shows that location's function. */
const struct shown_function *selection_function(const struct selection *selection, uint32_t key);

#endif
