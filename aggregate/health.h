/* Signs that a recording was made in a way that hides what it should show. They are about the
 * chosen event and threads as recorded, before any filter removes frames. */
#ifndef FLAMEFOLD_AGGREGATE_HEALTH_H
#define FLAMEFOLD_AGGREGATE_HEALTH_H

#include "aggregate/view/view.h"

struct health {
    struct tally total;
    bool has_callers; /* Some stack has more than one frame. */
    /* Stacks that stop at once in user space, or go straight into unmapped memory, as happens when
     * a frame-pointer walk meets code that keeps none. */
    struct tally broken;
    /* Stacks whose nearest own frame is native code with no source file, and the heaviest module.
     */
    struct tally without_source;
    const struct module *module_without_source;
};

struct health health_of(struct view *view);

static inline bool health_lacks_frame_pointers(const struct health *health)
{
    return health->has_callers && health->broken.weight > health->total.weight / 5;
}

/* Warns of that, for a result that has no section on health. */
void health_note_frame_pointers(struct view *view);

#endif
