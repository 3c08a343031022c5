#include "render/common/empty_view.h"

#include <inttypes.h>

struct figure empty_view_reason(const struct view *view)
{
    const struct profile *profile = view->profile;
    struct tally recorded = view->event.total;
    if (view->total.samples)
        return figure_format("every sample has a weight of 0; try --weight samples");
    if (recorded.samples)
        return figure_format("the filters leave out all %" PRIu64 " samples", recorded.samples);
    if (recorded.weight && view->options->weigh_samples)
        return figure_format("the input has weights but no counts of samples");
    if (recorded.weight)
        return figure_format("the filters leave out every stack");
    if (profile_sum_of_inputs(profile).unselected)
        return figure_format("--time or --cpu leaves out every sample");
    if (profile->roots.count)
        return figure_format("the chosen event has no samples, though others do");
    if (profile_is_incomplete(profile))
        return figure_format("the recording was cut short before its first sample");
    return figure_format("the recording has no samples");
}
