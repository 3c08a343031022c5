#include "src/input/simpleperf/dump.h"

#include <stdlib.h>

#include "src/input/simpleperf/dump_record.h"
#include "src/input/simpleperf/shared.h"
#include "src/input/text/lines.h"

enum block { BLOCK_HEADER, BLOCK_ATTR, BLOCK_RECORD, BLOCK_FEATURE };

struct dump_reader {
    struct reading *reading;
    struct lines lines;
    struct perf_events events;
    struct record_log log;

    enum block block;
    size_t block_line;
    struct dump_record record;
    struct dump_fields attr_fields;
    struct symbols_record file; /* Whose symbols are being listed; its path is NULL if none. */
    size_t features_promised, features_seen;
};

static bool starts_attr(struct span line)
{
    return span_take(&line, "attr ") && span_take_suffix(&line, ":") &&
           span_only(line, "0123456789");
}

bool simpleperf_dump_probe(struct span head)
{
    struct span line = span_trim(span_split(&head, '\n')), header;
    return span_is(line, "magic: PERFILE2") || dump_record_starts(line, &header) ||
           span_is(line, "attr 1:");
}

static bool read_attr_line(struct dump_reader *reader, struct span line, struct error *err)
{
    size_t index = reader->events.attrs.count - 1;
    struct perf_attr *attr = &reader->events.attrs.items[index];
    const struct dump_fields *fields = &reader->attr_fields;
    uint64_t id;
    if (span_take(&line, "event_attr: for event type ")) {
        attr->name = span_is(line, "unknown") ? NULL : profile_text(reader->reading->profile, line);
    } else if (span_take(&line, "ids:")) {
        while (span_to_integer(span_word(&line), &id))
            perf_events_add_id(&reader->events, index, id);
    } else if (!span_has(line, "(0x")) { /* Those lines list the names of flags. */
        if (!dump_fields_add(&reader->attr_fields, line, err))
            return false;
        attr->type = (uint32_t)fields->numbers[DUMP_TYPE];
        attr->config = fields->numbers[DUMP_CONFIG];
        attr->period = fields->numbers[DUMP_SAMPLE_PERIOD];
        attr->by_frequency = fields->numbers[DUMP_FREQ];
        attr->exclude_user = fields->numbers[DUMP_EXCLUDE_USER];
        attr->exclude_kernel = fields->numbers[DUMP_EXCLUDE_KERNEL];
    }
    return true;
}

static enum embedded_type embedded_type_named(struct span name)
{
    static const char *const names[] = {"dso_kernel", "dso_kernel_module", "dso_elf_file",
                                        "dso_dex_file", "dso_symbol_map_file"};
    enum embedded_type type = EMBEDDED_KERNEL;
    while (type < EMBEDDED_UNKNOWN && !span_is(name, names[type]))
        type++;
    return type;
}

static void read_file_line(struct dump_reader *reader, struct span line)
{
    struct symbols_record *file = &reader->file;
    struct span name, range;
    uint64_t start, end;
    if (span_take_suffix(&line, "]") && span_split_last(line, " [0x", &name, &range)) {
        if (span_to_hex(span_split(&range, '-'), &start) && span_to_hex(range, &end) && start < end)
            ARRAY_PUSH(file->symbols, (struct embedded_symbol){start, end - start, name});
    } else if (span_take(&line, "file_type ")) {
        file->type = embedded_type_named(line);
    } else if (span_take(&line, "min_vaddr ")) {
        span_to_hex(line, &file->first_address);
    } else if (span_take(&line, "file_offset_of_min_vaddr ")) {
        span_to_hex(line, &file->first_offset);
    }
}

static void end_file(struct dump_reader *reader)
{
    if (reader->file.path.at)
        simpleperf_embed(reader->reading, &reader->file);
}

static void read_feature_line(struct dump_reader *reader, struct span line)
{
    struct collector *collector = reader->reading->collector;
    if (span_take(&line, "file_path ")) {
        end_file(reader);
        reader->file = (struct symbols_record){.path = line, .first_offset = NO_OFFSET};
    } else if (reader->file.path.at) {
        read_file_line(reader, line);
    } else if (span_take(&line, "cmdline:")) {
        collector_set_fact(collector, FACT_COMMAND, line);
    } else if (span_take(&line, "arch:")) {
        collector_set_fact(collector, FACT_ARCHITECTURE, line);
    } else if (span_take(&line, "osrelease:")) {
        collector_set_fact(collector, FACT_KERNEL, line);
    } else {
        struct span key = span_trim(span_split(&line, '='));
        simpleperf_note_fact(reader->reading, key, span_trim(line));
    }
}

static bool begin_block(struct dump_reader *reader, enum block block, struct error *err)
{
    end_file(reader);
    if (reader->block == BLOCK_RECORD && !dump_record_end(&reader->record, err))
        return fail_within(err, "record on line %zu", reader->block_line);
    reader->block = block;
    reader->block_line = reader->lines.number;
    return true;
}

static bool continue_block(struct dump_reader *reader, struct span line, struct error *err)
{
    if (reader->block == BLOCK_RECORD)
        return dump_record_add_line(&reader->record, line, err);
    if (reader->block == BLOCK_ATTR)
        return read_attr_line(reader, line, err);
    if (reader->block == BLOCK_FEATURE)
        read_feature_line(reader, line);
    else
        reader->features_promised += span_starts(line, "feature: ");
    return true;
}

static bool read_line(struct dump_reader *reader, struct span line, struct error *err)
{
    struct span header;
    bool ok = true;
    if (dump_record_starts(line, &header)) {
        if (!begin_block(reader, BLOCK_RECORD, err))
            return false;
        ok = dump_record_begin(&reader->record, header, err);
    } else if (starts_attr(line)) {
        ARRAY_PUSH(reader->events.attrs, (struct perf_attr){0});
        reader->attr_fields = (struct dump_fields){0};
        return begin_block(reader, BLOCK_ATTR, err);
    } else if (span_starts(line, "feature section for ")) {
        reader->features_seen++;
        return begin_block(reader, BLOCK_FEATURE, err);
    } else {
        ok = continue_block(reader, line, err);
    }
    return ok || fail_within(err, "line %zu", reader->lines.number);
}

static bool read_lines(struct dump_reader *reader, struct error *err)
{
    struct span line;
    size_t released = 0;
    bool cut = false;
    while (!cut && lines_next(&reader->lines, &line)) {
        /* If the text is known to be unfinished, a last line with no line end may be half
         * of one. */
        cut = !reader->lines.terminated && (reader->features_seen < reader->features_promised ||
                                            reader->reading->collector->input.incomplete);
        if (!cut && !read_line(reader, line, err)) {
            if (reader->lines.terminated)
                return false;
            cut = true;
        }
        reading_release(reader->reading->file, line.at, &released);
    }
    struct error lacking;
    if (reader->block == BLOCK_HEADER || !begin_block(reader, BLOCK_HEADER, &lacking) || cut ||
        reader->features_seen < reader->features_promised)
        collector_cut_short(reader->reading->collector, "it ends on line %zu, before the dump does",
                            reader->lines.number);
    return true;
}

bool simpleperf_dump_read(struct reading *reading, struct error *err)
{
    if (!simpleperf_dump_probe(reading->bytes))
        return fail(err, "line %zu: expected 'magic: PERFILE2' or a record", reading->first_line);
    struct dump_reader reader = {
        .reading = reading,
        .lines = lines_of(reading->bytes, reading->first_line),
        .events = {.reading = reading, .simpleperf = true},
        .record = {.events = &reader.events, .log = &reader.log},
    };
    reading_add_traits(reading, RECORDING_BY_SIMPLEPERF);
    bool ok = read_lines(&reader, err) && record_log_replay(&reader.log, reading, err);
    free(reader.file.symbols.items);
    record_log_discard(&reader.log);
    dump_record_free(&reader.record);
    perf_events_finish(&reader.events);
    return ok;
}
