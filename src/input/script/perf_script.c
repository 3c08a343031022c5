#include "src/input/script/perf_script.h"

#include "aggregate/collect/decimals.h"
#include "aggregate/model/event_name.h"
#include "src/input/perf/off_cpu.h"
#include "src/input/script/frames.h"
#include "src/input/script/layout.h"
#include "src/input/script/payload.h"
#include "src/input/script/switches.h"
#include "src/input/text/lines.h"
#include "src/input/text/strays.h"

static const char DEFERRED_HEADING[] = "DEFERRED CALLCHAIN [cookie: ";

struct script_reader {
    struct reading *reading;
    size_t margin;
    enum layout layout;
    struct script_frames frames;
    /* For the scheduler and the joining of stacks. perf prints a sample only when its deferred
     * frames have come, which is after later switches. */
    struct record_log log;
    uint64_t latest_time; /* Of a switch record. */
    struct strays strays;
    size_t understood;
    bool has_more_than_names; /* Some sample has a frame, an id, a time or an event. */

    bool in_sample, after_blank;
    bool frame_in_heading;    /* If a call chain follows, that was only the address of some data. */
    uint64_t answered_cookie; /* If not 0, the "sample" is the user frames of those that have it. */
    struct sample_origin origin;
    struct trace_fields fields;
    struct event *event; /* Of the sample before, and so most likely of the next. */
    enum trace_kind kind;
};

static void end_user_frames(struct script_reader *reader)
{
    struct record record = {.type = RECORD_DEFERRED,
                            .pid = reader->origin.pid,
                            .tid = reader->origin.tid,
                            .time = reader->origin.time};
    record.deferred.cookie = reader->answered_cookie;
    record.deferred.given_frames = script_frames_take(&reader->frames, &record.deferred.truncated);
    record_log_add(&reader->log, &record);
}

static void end_sample(struct script_reader *reader)
{
    struct collector *collector = reader->reading->collector;
    struct sample_origin *origin = &reader->origin;
    if (!reader->in_sample)
        return;
    reader->in_sample = false;
    if (reader->answered_cookie) {
        end_user_frames(reader);
        return;
    }
    origin->deferral.cookie = script_frames_take_cookie(&reader->frames);
    struct frame_span stack = script_frames_take(&reader->frames, &origin->truncated);
    reader->has_more_than_names |= stack.depth || origin->deferral.cookie;
    bool selected = collector_selects(collector, origin->time, origin->cpu);
    if (selected && !origin->deferral.cookie)
        collector_add(collector, origin, stack.frames, stack.depth);
    if (reader->fields.kind != TRACE_NONE || origin->deferral.cookie)
        script_trace_sample(&reader->log, origin, &reader->fields, stack, selected);
}

static bool is_tracepoint(struct span event)
{
    return span_has(event_base_name(event), ":");
}

static enum unit unit_of(const struct heading *heading)
{
    if (is_tracepoint(heading->event))
        return UNIT_EVENTS;
    /* Without their periods, the samples of a clock are no longer nanoseconds. */
    if (!heading->has_period)
        return UNIT_SAMPLES;
    return heading->event.size ? event_unit(heading->event) : UNIT_UNKNOWN;
}

static void choose_event(struct script_reader *reader, const struct heading *heading)
{
    struct profile *profile = reader->reading->profile;
    struct span name = heading->event.size ? heading->event : span_of(UNNAMED_EVENT);
    if (reader->event && span_is(name, reader->event->name))
        return;
    reader->event = profile_event(profile, profile_text(profile, name), unit_of(heading));
    reader->kind = trace_kind_of(name);
}

/* perf writes ":123" for a thread whose name it does not know. */
static const char *thread_name(struct script_reader *reader, struct span comm)
{
    struct span id = comm;
    if (!comm.size || (span_take(&id, ":") && span_only(id, "-0123456789")))
        return NULL;
    const char *last = reader->origin.thread;
    return last && span_is(comm, last) ? last : profile_text(reader->reading->profile, comm);
}

/* Only a text that has switches is read twice. */
static void survey_switches_once(struct script_reader *reader)
{
    if (!(reader->reading->traits & RECORDING_WITH_NAMED_SWITCHES))
        script_survey_switches(reader->reading, reader->margin);
}

/* What --show-switch-events and its like add. */
static void read_record(struct script_reader *reader, const struct heading *heading)
{
    struct collector *collector = reader->reading->collector;
    struct span rest = heading->rest;
    uint64_t lost;
    if (heading->time && !span_starts(heading->event, "PERF_RECORD_FORK"))
        collector_note_time(collector, heading->time);
    struct record record = {.pid = heading->pid, .tid = heading->tid, .time = heading->time};
    if (script_is_switch_record(heading)) {
        survey_switches_once(reader);
        reader->latest_time = heading->time == NO_TIME ? 0 : heading->time;
        record.type = RECORD_SWITCH;
        record.switched = payload_parse_switch(rest, heading->cpu);
        record.switched.thread_name = thread_name(reader, heading->comm);
        record_log_add(&reader->log, &record);
    } else if (span_starts(heading->event, "PERF_RECORD_EXIT")) {
        record.type = RECORD_EXIT;
        record_log_add(&reader->log, &record);
    } else if (span_is(heading->event, "PERF_RECORD_LOST") && span_is(span_word(&rest), "lost") &&
               span_to_integer(span_word(&rest), &lost)) {
        collector->input.lost += lost;
    }
}

/* A sample that was printed late comes before the switch that has the same microsecond. */
static uint64_t ordered_time(const struct script_reader *reader, uint64_t time)
{
    const uint64_t microsecond = 1000;
    if (time == NO_TIME || time >= reader->latest_time)
        return time;
    bool is_of_switch = reader->kind == TRACE_SWITCH || reader->kind == TRACE_SWITCH_STACK;
    return is_of_switch && time && time % microsecond == 0 ? time - 1 : time;
}

static void begin_sample(struct script_reader *reader, const struct heading *heading)
{
    end_sample(reader);
    reader->has_more_than_names |= heading->event.size || heading->has_period ||
                                   heading->time != NO_TIME || heading->tid != NO_ID ||
                                   heading->pid != NO_ID || heading->cpu != NO_ID;
    if (span_starts(heading->event, "PERF_RECORD_")) {
        read_record(reader, heading);
        return;
    }
    choose_event(reader, heading);
    reader->answered_cookie = 0;
    reader->in_sample = true;
    reader->origin =
        (struct sample_origin){.event = reader->event,
                               .thread = thread_name(reader, heading->comm),
                               .pid = heading->pid,
                               .tid = heading->tid,
                               .cpu = heading->cpu,
                               .time = ordered_time(reader, heading->time),
                               .tally = {1, times_ten(heading->has_period ? heading->period : 1,
                                                      reader->event->decimals)}};
    perf_forget_made_up_time(&reader->origin.time, &reader->origin.cpu);
    reader->fields = (struct trace_fields){.kind = reader->kind};
    struct span rest = heading->rest;
    if (reader->kind == TRACE_SWITCH)
        survey_switches_once(reader);
    if (reader->kind)
        payload_parse(rest, reader->reading->profile, &reader->fields);
    /* A sample with no call chain has its one frame here. */
    reader->frame_in_heading = rest.size &&
                               (heading_find_address(&rest) || !is_tracepoint(heading->event)) &&
                               script_frames_add(&reader->frames, span_trim(rest));
}

/* With --no-merge-callchains, a heading that ends in "DEFERRED CALLCHAIN [cookie: 35000001]". */
static bool begin_user_frames(struct script_reader *reader, struct span line)
{
    struct span fields, number;
    struct heading heading;
    uint64_t cookie;
    if (!span_take_suffix(&line, "]") ||
        !span_split_last(line, DEFERRED_HEADING, &fields, &number) ||
        !span_to_hex(number, &cookie) || !cookie || !heading_parse(span_trim(fields), &heading))
        return false;
    end_sample(reader);
    reader->origin =
        (struct sample_origin){.pid = heading.pid, .tid = heading.tid, .time = heading.time};
    reader->answered_cookie = cookie;
    reader->in_sample = true;
    reader->frame_in_heading = false;
    return true;
}

static bool read_line(struct script_reader *reader, struct line line)
{
    static const struct heading none = {.pid = NO_ID, .tid = NO_ID, .cpu = NO_ID, .time = NO_TIME};
    struct heading heading;
    if (!line.tabbed && begin_user_frames(reader, line.text))
        return true;
    if (reader->layout == LONE_FRAMES ||
        (reader->layout == NO_HEADINGS && (reader->after_blank || !reader->in_sample))) {
        if (!script_is_frame(line.text, true))
            return script_frames_add_source(&reader->frames, line.text);
        begin_sample(reader, &none);
    } else if (!line.tabbed && reader->layout != NO_HEADINGS &&
               heading_parse(line.spaced, &heading) &&
               (heading.is_sure ||
                (reader->layout == PLAIN_HEADINGS &&
                 (reader->after_blank || !reader->in_sample || heading.rest.size)))) {
        begin_sample(reader, &heading);
        return true;
    }
    if (reader->frame_in_heading && script_is_frame(line.text, true))
        reader->frames.stack.count = 0;
    reader->frame_in_heading = false;
    return reader->in_sample && (script_frames_add(&reader->frames, line.text) ||
                                 script_frames_add_source(&reader->frames, line.text) ||
                                 span_starts(line.text, "|")); /* A line of source code. */
}

static void read_comment(struct collector *collector, struct span line)
{
    static const struct {
        const char *key;
        enum fact fact;
    } facts[] = {{"hostname", FACT_HOST},
                 {"os release", FACT_KERNEL},
                 {"arch", FACT_ARCHITECTURE},
                 {"cpudesc", FACT_CPU},
                 {"cmdline", FACT_COMMAND}};
    struct span key = span_trim(span_from(span_split(&line, ':'), 1));
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (span_is(key, facts[i].key))
            collector_set_fact(collector, facts[i].fact, line);
    if (span_is(key, "perf version"))
        collector_set_recorder(collector, "perf", span_trim(line));
}

/* `last` is the text's last line, which has no line end. That alone proves nothing, since pasting
 * loses it; but a frame or heading that lacks the module that the others have is half of one. */
static bool is_cut(const struct script_reader *reader, struct line last)
{
    struct span text = reader->reading->bytes;
    struct heading heading;
    if (!last.text.size)
        return !reader->margin && reader->in_sample && !reader->after_blank &&
               span_ends(text, "\t");
    return reader->frames.has_modules && !span_ends(last.text, ")") &&
           (script_is_frame(last.text, true) || line_is_sure_heading(last, &heading));
}

static void drop_cut_sample(struct script_reader *reader, struct line last, size_t number)
{
    struct heading heading;
    collector_cut_short(reader->reading->collector, "it ends in the middle of line %zu", number);
    if (reader->after_blank || line_is_sure_heading(last, &heading))
        end_sample(reader);
    reader->in_sample = false;
}

bool perf_script_read(struct reading *reading, struct error *err)
{
    size_t margin = layout_margin(reading->bytes);
    struct script_reader reader = {.reading = reading,
                                   .margin = margin,
                                   .layout = layout_of(reading->bytes, margin),
                                   .frames.collector = reading->collector};
    reader.frames.is_unmerged = span_has(text_head(reading->bytes), DEFERRED_HEADING);
    size_t number = reading->first_line, released = 0;
    bool ok = true;
    for (struct span text = reading->bytes; text.size; number++) {
        struct line line = take_line(&text, margin);
        reading_release(reading->file, text.at, &released);
        if (!(ok = line_is_within_limit(line.text, number, err)))
            break;
        if (!text.size && !span_ends(reading->bytes, "\n") && is_cut(&reader, line)) {
            drop_cut_sample(&reader, line, number);
        } else if (!line.text.size) {
            reader.after_blank = true;
            continue;
        } else if (line.text.at[0] == '#' && (line.text.size == 1 || line.text.at[1] == ' ')) {
            read_comment(reading->collector, line.text);
        } else if (read_line(&reader, line)) {
            reader.understood++;
        } else {
            strays_add(&reader.strays, number, line.text);
            /* It may be a heading, whose frames must not join the sample before. */
            if (reader.after_blank)
                end_sample(&reader);
        }
        reader.after_blank = false;
    }
    /* In a text that is known to be cut, only a blank line shows that a call chain is whole. */
    if (reading->collector->input.incomplete && !reader.after_blank && !reader.frame_in_heading &&
        reader.layout != LONE_FRAMES)
        reader.in_sample = false;
    end_sample(&reader);
    collector_note_truncated(reading->collector, reader.frames.at_depth_limit, AT_DEPTH_LIMIT);
    script_frames_free(&reader.frames);
    ok = ok && record_log_replay(&reader.log, reading, err);
    record_log_discard(&reader.log);
    /* Any line at all can be taken for the name of a thread. */
    if (ok && reader.understood && !reader.has_more_than_names &&
        !reading->collector->input.incomplete)
        return fail(err, "no line has a frame, an id, a time or an event, as perf script's do");
    return ok && strays_report(&reader.strays, reader.understood, reading, err);
}
