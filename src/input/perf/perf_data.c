#include "src/input/perf/perf_data.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/limits.h"
#include "src/input/perf/features.h"
#include "src/input/perf/ordering.h"
#include "src/input/perf/survey.h"
#include "src/input/spool.h"

/* simpleperf writes no rounds, and all but a few neighbours in order. */
enum { SIMPLEPERF_ROUND = 4096 };

/* How far past a missing part of a directory others are looked for. */
enum { WIDEST_GAP = 1024 };

struct perf_reader {
    struct reading *reading;
    struct perf_header header;
    struct perf_events events;
    struct ordering ordering;
    ARRAY(struct mapped_file) parts; /* data.0, data.1, ... of a directory. */
    struct record_sections sections;
    bool switches_surveyed, may_survey_mappings;
    uint64_t buffers; /* That perf read from. A directory has a part for each. */
    uint64_t records, unknown, hardware_traces;
    size_t released;
};

bool perf_data_probe(struct span head)
{
    return perf_header_has_magic(head);
}

bool perf_data_probe_simpleperf(struct span file)
{
    struct perf_header header;
    struct error ignored;
    if (!perf_header_read(&header, file, &ignored) || header.is_pipe)
        return false;
    if (header.features[FEATURE_FIRST_SIMPLEPERF / 64])
        return true;
    /* The oldest files have none of simpleperf's own features, but name it in the command line. */
    if (header.unfinished || header.cut || !perf_header_has_feature(&header, FEATURE_CMDLINE))
        return false;
    struct cursor command = perf_header_feature(&header, FEATURE_CMDLINE);
    cursor_skip(&command, 2 * sizeof(uint32_t));
    return span_starts(span_basename(cursor_text(&command)), "simpleperf");
}

static bool end_round(struct perf_reader *reader, struct error *err)
{
    /* The parts of a directory have no rounds, so the main file's say nothing about them. */
    if (reader->parts.count)
        return true;
    const struct timed *next = ordering_next(&reader->ordering);
    const struct mapped_file *file = reader->reading->file;
    if (next)
        reading_release(file, file->bytes.at + next->offset, &reader->released);
    return ordering_end_round(&reader->ordering, err);
}

/* An entry for each open event: its id, buffer, CPU and thread, which is -1 for all. */
static void read_id_index(struct perf_reader *reader, struct cursor index)
{
    struct cursor entries = cursor_take_items(&index, cursor_u64(&index), 4 * sizeof(uint64_t));
    while (entries.rest.size) {
        cursor_skip(&entries, sizeof(uint64_t));
        uint64_t buffer = cursor_u64(&entries);
        cursor_skip(&entries, sizeof(uint64_t));
        if ((int32_t)cursor_u64(&entries) != -1)
            reading_add_traits(reader->reading, RECORDING_OF_SOME_THREADS);
        reader->buffers = buffer < reader->buffers ? reader->buffers : buffer + 1;
    }
}

static bool handle(struct perf_reader *reader, const struct perf_record *record, uint32_t part,
                   struct error *err)
{
    uint32_t type = record->type;
    if (reader->events.simpleperf && ++reader->records % SIMPLEPERF_ROUND == 0 &&
        !end_round(reader, err))
        return false;
    /* Not earlier, since in a pipe the events are described by records too. */
    if (!reader->switches_surveyed &&
        (type == PERF_SAMPLE || type == PERF_SWITCH || type == PERF_SWITCH_CPU_WIDE)) {
        reader->switches_surveyed = true;
        survey_switches(&reader->events, &reader->sections);
    }
    if (reader->may_survey_mappings && (type == PERF_MMAP || type == PERF_MMAP2))
        reader->may_survey_mappings =
            !survey_mappings_if_needed(&reader->events, &reader->sections, record);
    if (perf_is_decoded(type))
        return ordering_add(&reader->ordering, record, part, err);
    if (type == PERF_FINISHED_ROUND)
        return end_round(reader, err);
    if (!window_flush(&reader->ordering.window, err)) /* What follows can change the events. */
        return false;
    if (type == PERF_ID_INDEX)
        read_id_index(reader, record->body);
    perf_features_apply_record(&reader->events, record);
    reader->hardware_traces += type == PERF_AUXTRACE;
    reader->unknown += !(type > 0 && type <= PERF_CALLCHAIN_DEFERRED) &&
                       !(type >= PERF_FIRST_USER_TYPE && type <= PERF_LAST_KNOWN_USER_TYPE) &&
                       !(type > SIMPLEPERF_FIRST_TYPE && type <= SIMPLEPERF_LAST_KNOWN_TYPE);
    return events_are_within_limit(reader->events.attrs.count, err);
}

static void note_cut(struct perf_reader *reader, const struct perf_stream *stream, uint32_t part)
{
    struct collector *collector = reader->reading->collector;
    if (stream->cut && part)
        collector_cut_short(collector, "data.%" PRIu32 " ends inside the record at byte %" PRIu64,
                            part - 1, stream->offset);
    else if (stream->cut)
        collector_cut_short(collector, "it ends inside the record at byte %" PRIu64,
                            stream->offset);
}

static bool read_records(struct perf_reader *reader, struct cursor records, const char *file_start,
                         uint32_t part, struct error *err)
{
    struct perf_stream stream = perf_stream_open(records, file_start);
    struct perf_record record;
    bool ok;
    while ((ok = perf_stream_next(&stream, &record, err)) && !stream.ended &&
           (ok = handle(reader, &record, part, err)))
        continue;
    /* Those came earlier, so their error or their notes come first. */
    ok = window_flush(&reader->ordering.window, err) && ok;
    note_cut(reader, &stream, part);
    perf_stream_close(&stream);
    return ok;
}

static void list_sections(struct perf_reader *reader)
{
    ARRAY_PUSH(reader->sections,
               (struct record_section){reader->reading->file, reader->header.records});
    for (size_t i = 0; i < reader->parts.count; i++) {
        const struct mapped_file *part = &reader->parts.items[i];
        ARRAY_PUSH(
            reader->sections,
            (struct record_section){part, cursor_over(part->bytes, reader->header.file.swapped)});
    }
}

/* All the records of a directory wait for one sort, which for compressed ones would mean keeping
 * them in memory. So a compressed part is first written out plain. */
static bool inflate_part(struct perf_reader *reader, struct mapped_file *file, uint32_t part,
                         struct error *err)
{
    struct perf_stream stream =
        perf_stream_open(cursor_over(file->bytes, reader->header.file.swapped), file->bytes.at);
    struct perf_record record;
    struct spool plain = {0};
    bool ok;
    while ((ok = perf_stream_next(&stream, &record, err)) && !stream.ended)
        spool_add(&plain, record.whole.at, record.whole.size);
    note_cut(reader, &stream, part);
    perf_stream_close(&stream);
    mapped_file_close(file);
    ok = ok && spool_finish(&plain, file, err);
    spool_discard(&plain);
    return ok;
}

static void note_missing_part(struct perf_reader *reader)
{
    collector_cut_short(reader->reading->collector, "data.%zu is missing", reader->parts.count);
}

static bool open_parts(struct perf_reader *reader, struct error *err)
{
    struct reading *reading = reader->reading;
    for (uint32_t number = 0; reading->directory && number < reader->parts.count + WIDEST_GAP;
         number++) {
        const char *path =
            profile_format(reading->profile, "%s/data.%" PRIu32, reading->directory, number);
        if (access(path, F_OK) != 0)
            continue;
        while (reader->parts.count < number) {
            note_missing_part(reader);
            ARRAY_PUSH(reader->parts, (struct mapped_file){0});
        }
        struct mapped_file file;
        if (!mapped_file_open(&file, path, err))
            return fail_within(err, "data.%" PRIu32, number);
        uint32_t first = perf_record_of(file.bytes, reader->header.file.swapped).type;
        if ((first == PERF_COMPRESSED || first == PERF_COMPRESSED2) &&
            !inflate_part(reader, &file, number + 1, err))
            return fail_within(err, "data.%" PRIu32, number);
        ARRAY_PUSH(reader->parts, file);
    }
    if (!reading->directory && perf_header_has_feature(&reader->header, FEATURE_DIR_FORMAT))
        return fail(err, "this is only the header of a recording made with --threads; name its "
                         "directory instead");
    return true;
}

static void note_missing_end(struct perf_reader *reader)
{
    struct collector *collector = reader->reading->collector;
    if (reader->header.unfinished)
        collector_cut_short(collector, "the recorder was stopped before it finished the file");
    else if (reader->header.cut)
        collector_cut_short(collector, "it ends at byte %zu, before its last record",
                            reader->reading->bytes.size);
}

static bool read_everything(struct perf_reader *reader, struct error *err)
{
    struct perf_header *header = &reader->header;
    const char *start = reader->reading->bytes.at;
    if (!perf_header_read(header, reader->reading->bytes, err) ||
        !perf_header_read_attrs(header, &reader->events, err))
        return false;
    reader->events.swapped = header->file.swapped;
    note_missing_end(reader);
    perf_features_read(&reader->events, header);
    if (!open_parts(reader, err))
        return false;
    list_sections(reader);
    if (!reader->events.simpleperf) /* Which stores the symbols that it needs. */
        symbolizer_preload(reader->reading->symbolizer);
    reader->may_survey_mappings = reader->events.has_build_ids && !reader->events.simpleperf;

    bool has_initial_maps =
        !header->unfinished && !header->cut && perf_header_has_feature(header, FEATURE_INIT_MAP);
    if (has_initial_maps &&
        !read_records(reader, perf_header_feature(header, FEATURE_INIT_MAP), start, 0, err))
        return false;
    if (!has_initial_maps && !survey_has_mappings(&reader->sections))
        reading_add_traits(reader->reading, RECORDING_WITHOUT_MAPPINGS);
    if (!read_records(reader, header->records, start, 0, err))
        return false;
    for (uint32_t i = 0; i < reader->parts.count; i++) {
        struct span bytes = reader->parts.items[i].bytes;
        if (!read_records(reader, cursor_over(bytes, header->file.swapped), bytes.at, i + 1, err))
            return fail_within(err, "data.%" PRIu32, i);
    }
    if (perf_header_has_feature(header, FEATURE_DIR_FORMAT) &&
        (!reader->parts.count || reader->parts.count < reader->buffers))
        note_missing_part(reader);
    if (header->is_pipe && !reader->events.attrs.count)
        collector_cut_short(reader->reading->collector, "it ends before it describes an event");
    return ordering_flush(&reader->ordering, err);
}

static void report_skipped(const struct perf_reader *reader)
{
    struct collector *collector = reader->reading->collector;
    collector->input.skipped += reader->unknown + reader->hardware_traces;
    if (reader->unknown)
        collector_note(collector, NO_QUOTE, "skipped %" PRIu64 " records of unknown types",
                       reader->unknown);
    if (reader->hardware_traces)
        collector_note(collector, NO_QUOTE,
                       "skipped %" PRIu64
                       " blocks of hardware trace; perf inject --itrace turns them into samples",
                       reader->hardware_traces);
    if (reader->ordering.late)
        collector_warn(collector, NO_QUOTE,
                       "%" PRIu64 " records came too late to be put in time order, so some frames "
                       "or threads may lack their names",
                       reader->ordering.late);
}

static bool read_dialect(struct reading *reading, bool simpleperf, struct error *err)
{
    struct perf_reader reader = {
        .reading = reading,
        .events = {.reading = reading, .simpleperf = simpleperf},
        .ordering.window = {.events = &reader.events, .threads = reading->collector->options->jobs},
    };
    if (simpleperf)
        reading_add_traits(reading, RECORDING_BY_SIMPLEPERF);
    bool ok = read_everything(&reader, err);
    report_skipped(&reader);
    ordering_free(&reader.ordering);
    perf_events_finish(&reader.events);
    for (size_t i = 0; i < reader.parts.count; i++)
        mapped_file_close(&reader.parts.items[i]);
    free(reader.parts.items);
    free(reader.sections.items);
    return ok;
}

bool perf_data_read(struct reading *reading, struct error *err)
{
    return read_dialect(reading, false, err);
}

bool perf_data_read_simpleperf(struct reading *reading, struct error *err)
{
    return read_dialect(reading, true, err);
}
