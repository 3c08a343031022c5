/* A look ahead at a recording's switches, for what the scheduler must know before the first of
 * them.
 *
 * The first sample of sched_switch shows whether the ids are a container's, and the first switch
 * record whether whole CPUs were recorded. Either can come first, and each decides how the other
 * kind is to be read. A zeroed struct is ready for use. */
#ifndef FLAMEFOLD_INPUT_SWITCH_SURVEY_H
#define FLAMEFOLD_INPUT_SWITCH_SURVEY_H

#include "src/symbolize/symbolizer.h"

struct switch_survey {
    bool saw_sample, saw_record;
    unsigned traits; /* Of enum recording_trait. */
};

static inline void switch_survey_add_sample(struct switch_survey *survey, int32_t sampled_tid,
                                            const struct trace_fields *fields)
{
    if (survey->saw_sample || !fields->decoded ||
        !switch_has_both_ids(sampled_tid, &fields->previous))
        return;
    survey->saw_sample = true;
    survey->traits |= sampled_tid != fields->previous.tid ? RECORDING_IN_CONTAINER : 0;
}

static inline void switch_survey_add_record(struct switch_survey *survey, bool machine_wide)
{
    survey->saw_record = true;
    survey->traits |= machine_wide ? 0 : RECORDING_OF_SOME_THREADS;
}

static inline bool switch_survey_is_done(const struct switch_survey *survey)
{
    return survey->saw_sample && survey->saw_record;
}

#endif
