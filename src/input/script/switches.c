#include "src/input/script/switches.h"

#include "src/input/script/layout.h"
#include "src/input/script/payload.h"
#include "src/input/switch_survey.h"

static void survey_line(struct reading *reading, struct line line, struct switch_survey *survey)
{
    struct heading heading;
    bool may_matter = !survey->saw_sample || span_has(line.text, "PERF_RECORD_SWITCH");
    if (line.tabbed || !may_matter || !line_is_sure_heading(line, &heading))
        return;
    if (script_is_switch_record(&heading)) {
        switch_survey_add_record(survey,
                                 payload_parse_switch(heading.rest, heading.cpu).machine_wide);
    } else if (trace_kind_of(heading.event) == TRACE_SWITCH) {
        struct trace_fields fields = {.kind = TRACE_SWITCH};
        payload_parse(heading.rest, reading->profile, &fields);
        switch_survey_add_sample(survey, heading.tid, &fields);
    }
}

void script_survey_switches(struct reading *reading, size_t margin)
{
    struct switch_survey survey = {0};
    size_t released = 0;
    for (struct span text = reading->bytes; text.size && !switch_survey_is_done(&survey);) {
        survey_line(reading, take_line(&text, margin), &survey);
        reading_release(reading->file, text.at, &released);
    }
    reading_add_traits(reading, survey.traits | RECORDING_WITH_NAMED_SWITCHES);
}

void script_trace_sample(struct record_log *log, const struct sample_origin *origin,
                         const struct trace_fields *fields, struct frame_span stack, bool selected)
{
    struct record record = {.type = RECORD_COUNTED_SAMPLE,
                            .pid = origin->pid,
                            .tid = origin->tid,
                            .time = origin->time};
    record.sample = (struct sample_record){.event = origin->event,
                                           .weight = origin->tally.weight,
                                           .cpu = origin->cpu,
                                           .thread_name = origin->thread,
                                           .trace = *fields,
                                           .truncated = origin->truncated,
                                           .unselected = !selected,
                                           .cookie = origin->deferral.cookie,
                                           .given_frames = stack.frames,
                                           .given_count = stack.depth};
    record_log_add(log, &record);
}
