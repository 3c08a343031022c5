#include "src/input/perf/header.h"

#include <inttypes.h>

#include "aggregate/base/limits.h"

enum { PIPE_HEADER_SIZE = 16, SECTION_SIZE = 16, SMALLEST_ATTR = 64, LINUX_CLOCK_MONOTONIC = 1 };

enum attr_flag {
    FLAG_INHERIT = 1,
    FLAG_EXCLUDE_USER = 4,
    FLAG_EXCLUDE_KERNEL = 5,
    FLAG_FREQ = 10,
    FLAG_ENABLE_ON_EXEC = 12,
    FLAG_SAMPLE_ID_ALL = 18,
    FLAG_USE_CLOCKID = 25
};

bool perf_header_has_magic(struct span bytes)
{
    return span_starts(bytes, "PERFILE2") || span_starts(bytes, "2ELIFREP");
}

static struct cursor take_section(struct cursor *fields, struct cursor file)
{
    uint64_t offset = cursor_u64(fields), size = cursor_u64(fields);
    struct cursor section = cursor_slice(file, offset, size);
    section.overrun |= fields->overrun;
    return section;
}

static bool is_big_endian(struct cursor cursor)
{
    return cursor.swapped != host_is_big_endian();
}

/* The bitmap is an array of the recorder's longs. A 32-bit big-endian one has the halves of each
 * word exchanged, which shows in that the host name, always recorded, seems to be missing. */
static void read_feature_bitmap(struct perf_header *header, struct cursor *fields)
{
    for (size_t i = 0; i < COUNT_OF(header->features); i++)
        header->features[i] = cursor_u64(fields);
    if (is_big_endian(*fields) && !perf_header_has_feature(header, FEATURE_HOSTNAME) &&
        perf_header_has_feature(header, FEATURE_HOSTNAME + 32))
        for (size_t i = 0; i < COUNT_OF(header->features); i++)
            header->features[i] = header->features[i] << 32 | header->features[i] >> 32;
}

/* With no records at all, the feature table stands where they would, and starts with an offset
 * whose top bytes, unlike a record's size, are zero. */
static bool is_finished_and_empty(const struct perf_header *header, struct cursor rest)
{
    bool has_features = false;
    for (size_t i = 0; i < COUNT_OF(header->features); i++)
        has_features |= header->features[i] != 0;
    if (!has_features)
        return !rest.rest.size;
    uint64_t first_offset = cursor_u64(&rest);
    return first_offset && first_offset <= header->file.rest.size;
}

static bool locate_records(struct perf_header *header, uint64_t offset, uint64_t size,
                           struct error *err)
{
    struct cursor rest = header->file;
    cursor_skip(&rest, offset);
    if (rest.overrun)
        return fail(err, "the file ends at byte %zu, before its records start at byte %" PRIu64,
                    header->file.rest.size, offset);
    header->unfinished = !size && !is_finished_and_empty(header, rest);
    header->cut = size > rest.rest.size;
    header->records = header->unfinished || header->cut ? rest : cursor_take(&rest, size);
    return true;
}

bool perf_header_read(struct perf_header *header, struct span bytes, struct error *err)
{
    if (!perf_header_has_magic(bytes))
        return fail(err, "byte 0: a perf.data starts with PERFILE2, and this file does not");
    bool swapped = span_starts(bytes, "2") != host_is_big_endian();
    *header = (struct perf_header){.file = cursor_over(bytes, swapped)};
    struct cursor fields = header->file;
    cursor_skip(&fields, 8);
    header->is_pipe = cursor_u64(&fields) == PIPE_HEADER_SIZE;
    if (header->is_pipe) {
        header->records = fields;
        return true;
    }
    header->attr_size = cursor_u64(&fields);
    header->attrs = take_section(&fields, header->file);
    uint64_t offset = cursor_u64(&fields), size = cursor_u64(&fields);
    header->event_types = take_section(&fields, header->file);
    read_feature_bitmap(header, &fields);
    if (fields.overrun)
        return fail(err, "the file ends at byte %zu, inside its header", bytes.size);
    return locate_records(header, offset, size, err);
}

bool perf_header_has_feature(const struct perf_header *header, unsigned feature)
{
    return header->features[feature / 64] >> feature % 64 & 1;
}

static struct cursor table_entry(const struct perf_header *header, unsigned feature)
{
    uint64_t offset =
        (uint64_t)(header->records.rest.at - header->file.rest.at) + header->records.rest.size;
    for (unsigned earlier = 0; earlier < feature; earlier++)
        offset += perf_header_has_feature(header, earlier) ? SECTION_SIZE : 0;
    return cursor_slice(header->file, offset, SECTION_SIZE);
}

struct cursor perf_header_feature(const struct perf_header *header, unsigned feature)
{
    struct cursor entry = table_entry(header, feature);
    return take_section(&entry, header->file);
}

bool perf_header_features_cut(const struct perf_header *header)
{
    /* Sections follow one another, so a cut leaves the last one just out of reach. */
    const uint64_t reach = (uint64_t)1 << 30;
    for (unsigned feature = FEATURE_COUNT; feature-- > 0;) {
        if (!perf_header_has_feature(header, feature))
            continue;
        struct cursor entry = table_entry(header, feature);
        uint64_t offset = cursor_u64(&entry), size = cursor_u64(&entry),
                 end = header->file.rest.size;
        return entry.overrun || !offset /* The table was never written. */ ||
               (offset + size > end && offset < end + reach && size < reach);
    }
    return false;
}

/* The flags are C bit-fields, which big-endian machines fill from the top of each byte. */
static bool has_flag(struct cursor attr, enum attr_flag flag)
{
    cursor_skip(&attr, 40 + flag / 8);
    return cursor_u8(&attr) >> (is_big_endian(attr) ? 7 - flag % 8 : flag % 8) & 1;
}

void perf_add_attr(struct perf_events *events, struct cursor attr, struct cursor ids)
{
    struct perf_attr parsed = {
        .by_frequency = has_flag(attr, FLAG_FREQ),
        .inherit = has_flag(attr, FLAG_INHERIT),
        .sample_id_all = has_flag(attr, FLAG_SAMPLE_ID_ALL),
        .exclude_user = has_flag(attr, FLAG_EXCLUDE_USER),
        .exclude_kernel = has_flag(attr, FLAG_EXCLUDE_KERNEL),
    };
    /* Only a command that perf starts, and records alone, has events that wait for its exec. */
    if (has_flag(attr, FLAG_ENABLE_ON_EXEC))
        reading_add_traits(events->reading, RECORDING_OF_SOME_THREADS);
    bool has_clock = has_flag(attr, FLAG_USE_CLOCKID);
    /* Fields that an older attr lacks read as 0, which is what they mean. */
    parsed.type = cursor_u32(&attr);
    cursor_skip(&attr, 4);
    parsed.config = cursor_u64(&attr);
    parsed.period = cursor_u64(&attr);
    parsed.sample_type = cursor_u64(&attr);
    parsed.read_format = cursor_u64(&attr);
    cursor_skip(&attr, 32);
    parsed.branch_sample_type = cursor_u64(&attr);
    parsed.user_registers = cursor_u64(&attr);
    cursor_skip(&attr, 4);
    if (cursor_u32(&attr) == LINUX_CLOCK_MONOTONIC && has_clock)
        reading_add_traits(events->reading, RECORDING_ON_MONOTONIC_CLOCK);
    cursor_skip(&attr, 12);
    parsed.max_stack = cursor_u16(&attr);
    ARRAY_PUSH(events->attrs, parsed);
    while (ids.rest.size >= sizeof(uint64_t))
        perf_events_add_id(events, events->attrs.count - 1, cursor_u64(&ids));
}

bool perf_header_read_attrs(const struct perf_header *header, struct perf_events *events,
                            struct error *err)
{
    if (header->is_pipe)
        return true;
    struct cursor entries = header->attrs;
    if (header->attr_size < SMALLEST_ATTR + SECTION_SIZE)
        return fail(err, "header at byte 16: %" PRIu64 " bytes are too few to describe an event",
                    header->attr_size);
    if (entries.overrun || !entries.rest.size || entries.rest.size % header->attr_size)
        return fail(err,
                    "header at byte 24: the list of events is empty, damaged or outside the file");
    if (!events_are_within_limit(entries.rest.size / header->attr_size, err))
        return false;
    bool needs_ids = entries.rest.size > header->attr_size;
    size_t id_bytes = 0;
    while (entries.rest.size) {
        size_t offset = (size_t)(entries.rest.at - header->file.rest.at);
        struct cursor attr = cursor_take(&entries, header->attr_size - SECTION_SIZE);
        struct cursor ids = take_section(&entries, header->file);
        if (ids.overrun && needs_ids)
            return fail(err, "event at byte %zu: its ids lie outside the file", offset);
        if ((id_bytes += ids.rest.size) > header->file.rest.size)
            return fail(err, "event at byte %zu: its ids overlap those of others", offset);
        perf_add_attr(events, attr, ids);
    }
    return true;
}
