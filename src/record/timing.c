/* The recorder `timing`, for a machine that allows no sampling. All it has is a run's measures. */
#include "src/record/recorder.h"

static bool start(struct recording *recording, struct error *err)
{
    (void)recording, (void)err;
    return true;
}

/* The CPU time is the weight of one frame with no name, so that every command can read the run. */
static bool finish(struct recording *recording, const struct measures *measures, struct error *err)
{
    (void)err;
    struct collector *collector = recording->reading->collector;
    location_id unknown = profile_plain_location(collector->profile, &(struct function){0}, 0);
    struct sample_origin origin = {.event = sampling_clock(recording->sampling, collector->profile),
                                   .pid = NO_ID,
                                   .tid = NO_ID,
                                   .cpu = NO_ID,
                                   .time = NO_TIME,
                                   .tally.weight = measures->cpu_ns};
    collector->input.blind_spots |= BLIND_TO_STACKS;
    if (collector_selects(collector, NO_TIME, NO_ID) && measures->cpu_ns)
        collector_add(collector, &origin, &unknown, 1);
    return true;
}

const struct recorder TIMING_RECORDER = {
    .name = "timing",
    .takes_no_samples = true,
    .accepts = sampling_require_clock,
    .start = start,
    .finish = finish,
};
