/* The reader for the text that `simpleperf report-sample` prints. */
#include "src/input/simpleperf/report_sample.h"

#include <stdlib.h>

#include "aggregate/model/event_name.h"
#include "src/input/simpleperf/shared.h"
#include "src/input/text/lines.h"
#include "src/input/text/strays.h"

enum block { BLOCK_OTHER, BLOCK_META_INFO, BLOCK_SWITCH, BLOCK_SAMPLE, BLOCK_LOSSES };

struct text_reader {
    struct reading *reading;
    struct lines lines;
    enum block block;
    struct event *first_event;
    struct strays strays;
    size_t fields;

    struct sample_origin origin;
    ARRAY(location_id) stack;
    uint64_t address; /* Of the frame whose symbol is still to come, */
    struct span file; /* and its file. */
    bool in_frame, switches_on;
    struct record_log log;
};

bool report_text_probe(struct span head)
{
    static const char *const blocks[] = {"meta_info:", "sample:", NULL};
    static const char *const keys[] = {"trace_offcpu:", "event_type:", "time:", "|", NULL};
    struct lines lines = lines_of(head, 1);
    struct span first, second;
    return lines_next(&lines, &first) && span_is_any(first, blocks) &&
           lines_next(&lines, &second) &&
           (span_starts_any(second, keys) || span_only(second, "0123456789"));
}

static struct event *event_named(struct text_reader *reader, struct span name)
{
    struct profile *profile = reader->reading->profile;
    struct event *event = profile_event(profile, profile_text(profile, name), event_unit(name));
    if (!reader->first_event)
        reader->first_event = event;
    return event;
}

static bool end_sample(struct text_reader *reader, struct error *err)
{
    if (reader->block == BLOCK_SWITCH && reader->origin.tid != NO_ID)
        simpleperf_log_switch(reader->reading, &reader->log, reader->origin.tid,
                              reader->origin.time, !reader->switches_on);
    if (reader->block != BLOCK_SAMPLE)
        return true;
    if (reader->in_frame || !reader->stack.count)
        return fail(err, "the sample before this line lacks a symbol");
    struct sample_origin *origin = &reader->origin;
    if (!origin->event) /* Old versions do not name it. */
        origin->event =
            reader->first_event ? reader->first_event : event_named(reader, span_of(UNNAMED_EVENT));
    if (collector_selects(reader->reading->collector, origin->time, NO_ID))
        collector_add(reader->reading->collector, origin, reader->stack.items, reader->stack.count);
    simpleperf_log_sample(reader->reading, &reader->log, origin,
                          (struct frame_span){reader->stack.items, reader->stack.count});
    return true;
}

static bool begin_block(struct text_reader *reader, enum block block, struct error *err)
{
    if (!end_sample(reader, err))
        return false;
    reader->block = block;
    reader->stack.count = 0;
    reader->origin = (struct sample_origin){
        .pid = NO_ID, .tid = NO_ID, .cpu = NO_ID, .time = NO_TIME, .tally = {1, 1}};
    return true;
}

static bool parse_number(struct span key, struct span value, uint64_t *number, struct error *err)
{
    bool valid =
        span_is(key, "vaddr_in_file") ? span_to_hex(value, number) : span_to_integer(value, number);
    return valid ||
           fail(err, "%.*s is '%.*s', which is not a number", SPAN_QUOTED(key), SPAN_QUOTED(value));
}

static bool read_sample_field(struct text_reader *reader, struct span key, struct span value,
                              struct error *err)
{
    struct sample_origin *origin = &reader->origin;
    uint64_t tid;
    if (span_is(key, "vaddr_in_file")) {
        reader->in_frame = true;
        return parse_number(key, value, &reader->address, err);
    }
    if (span_is(key, "time"))
        return parse_number(key, value, &origin->time, err);
    if (span_is(key, "event_count"))
        return parse_number(key, value, &origin->tally.weight, err);
    if (span_is(key, "file")) {
        reader->file = value;
    } else if (span_is(key, "symbol")) {
        ARRAY_PUSH(reader->stack, simpleperf_frame(reader->reading->collector, reader->file, value,
                                                   reader->address));
        reader->in_frame = false;
        reader->file.size = 0;
    } else if (span_is(key, "thread_id")) {
        if (!parse_number(key, value, &tid, err))
            return false;
        origin->tid = (int32_t)tid;
    } else if (span_is(key, "switch_on")) {
        reader->switches_on = span_is(value, "true");
    } else if (span_is(key, "thread_name")) {
        origin->thread = simpleperf_thread_name(reader->reading->profile, value);
    } else if (span_is(key, "event_type")) {
        origin->event = event_named(reader, value);
    }
    return true;
}

static bool read_line(struct text_reader *reader, struct span line, struct error *err)
{
    struct span value = line, key = span_split(&value, ':');
    value = span_trim(value);
    if (key.size == line.size || span_has(key, " ")) {
        strays_add(&reader->strays, reader->lines.number, line);
        return true;
    }
    reader->fields++;
    if (span_is(line, "sample:"))
        return begin_block(reader, BLOCK_SAMPLE, err);
    if (span_is(line, "meta_info:") || span_is(line, "context_switch:"))
        return begin_block(reader, span_is(key, "meta_info") ? BLOCK_META_INFO : BLOCK_SWITCH, err);
    if (span_is(line, "lost_situation:"))
        return begin_block(reader, BLOCK_LOSSES, err);
    if (reader->block == BLOCK_SAMPLE || reader->block == BLOCK_SWITCH)
        return read_sample_field(reader, key, value, err);
    if (reader->block == BLOCK_LOSSES && span_is(key, "lost_count") && value.size)
        return parse_number(key, value, &reader->reading->collector->input.lost, err);
    if (reader->block == BLOCK_META_INFO && span_is(key, "event_type"))
        event_named(reader, value);
    else if (reader->block == BLOCK_META_INFO)
        simpleperf_note_fact(reader->reading, key, value);
    return true;
}

/* Samples that simpleperf held back are written late, so the first is not always the earliest. */
static void find_start_time(struct reading *reading)
{
    struct span line;
    uint64_t time;
    for (struct lines lines = lines_of(reading->bytes, 1); lines_next(&lines, &line);)
        if (span_take(&line, "time:") && lines.terminated &&
            span_to_integer(span_trim(line), &time))
            collector_note_time(reading->collector, time);
}

/* A text that lacks its closing block was cut, perhaps in the middle of a stack. */
static bool end_text(struct text_reader *reader, struct error *err)
{
    struct collector *collector = reader->reading->collector;
    if (reader->block == BLOCK_LOSSES)
        return true;
    collector_cut_short(collector, "it ends on line %zu, without its lost_situation block",
                        reader->lines.number);
    reader->origin.truncated = true;
    return reader->in_frame || !reader->stack.count || !reader->lines.terminated ||
           end_sample(reader, err);
}

bool report_text_read(struct reading *reading, struct error *err)
{
    if (!report_text_probe(reading->bytes))
        return fail(err, "line %zu: expected 'meta_info:' or 'sample:' and its fields",
                    reading->first_line);
    if (reading->collector->options->by_time)
        find_start_time(reading);
    struct text_reader reader = {.reading = reading,
                                 .lines = lines_of(reading->bytes, reading->first_line)};
    struct span line;
    size_t released = 0;
    bool ok = true;
    while (ok && lines_next(&reader.lines, &line) &&
           (reader.lines.terminated || reader.block == BLOCK_LOSSES)) {
        ok = read_line(&reader, line, err);
        reading_release(reading->file, line.at, &released);
    }
    /* The last line counts only if it is whole; with no line end, it may still close a sample. */
    if (ok && !reader.lines.terminated && span_is(line, "lost_situation:"))
        ok = read_line(&reader, line, err);
    reading_add_traits(reading, RECORDING_BY_SIMPLEPERF);
    ok = ok && end_text(&reader, err) && record_log_replay(&reader.log, reading, err);
    record_log_discard(&reader.log);
    free(reader.stack.items);
    return (ok || fail_within(err, "line %zu", reader.lines.number)) &&
           strays_report(&reader.strays, reader.fields, reading, err);
}
