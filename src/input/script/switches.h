/* What the scheduler needs from the text of perf script. */
#ifndef FLAMEFOLD_INPUT_SCRIPT_SWITCHES_H
#define FLAMEFOLD_INPUT_SCRIPT_SWITCHES_H

#include "src/input/record_log.h"
#include "src/input/script/heading.h"

/* Reads ahead, and tells the symbolizer the traits that the switches show. */
void script_survey_switches(struct reading *reading, size_t margin);

/* Passes on a scheduler or page event that has been counted as a sample, or any sample that
 * waits for its user frames. */
void script_trace_sample(struct record_log *log, const struct sample_origin *origin,
                         const struct trace_fields *fields, struct frame_span stack, bool selected);

static inline bool script_is_switch_record(const struct heading *heading)
{
    return span_starts(heading->event, "PERF_RECORD_SWITCH");
}

#endif
