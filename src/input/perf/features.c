#include "src/input/perf/features.h"

#include "src/input/simpleperf/sections.h"

enum { OLD_EVENT_TYPE_SIZE = 72, UPDATE_NAME = 2 };

/* A length, then text padded with NULs. */
static struct span take_string(struct cursor *section)
{
    struct cursor padded = cursor_take(section, cursor_u32(section));
    return cursor_text(&padded);
}

static void read_fact(struct perf_events *events, struct cursor *section, enum fact fact)
{
    collector_set_fact(events->reading->collector, fact, take_string(section));
}

static void read_version(struct perf_events *events, struct cursor *section)
{
    collector_set_recorder(events->reading->collector, "perf", take_string(section));
}

static void read_command(struct perf_events *events, struct cursor *section)
{
    struct buffer command = {0};
    for (uint32_t count = cursor_u32(section); count > 0 && !section->overrun; count--) {
        buffer_add_span(&command, take_string(section));
        buffer_add_char(&command, ' ');
    }
    collector_set_fact(events->reading->collector, FACT_COMMAND, buffer_span(&command));
    buffer_free(&command);
}

static void name_attr(struct perf_events *events, struct perf_attr *attr, struct span name)
{
    if (attr && name.size)
        attr->name = profile_text(events->reading->profile, name);
}

static void read_event_names(struct perf_events *events, struct cursor *section)
{
    uint32_t count = cursor_u32(section), attr_size = cursor_u32(section);
    for (uint32_t i = 0; i < count && !section->overrun; i++) {
        cursor_skip(section, attr_size);
        uint32_t id_count = cursor_u32(section);
        struct span name = take_string(section);
        struct cursor ids = cursor_take_items(section, id_count, sizeof(uint64_t));
        if (count == events->attrs.count)
            name_attr(events, &events->attrs.items[i], name);
        else if (ids.rest.size)
            name_attr(events, perf_events_find(events, cursor_u64(&ids)), name);
    }
}

/* Old files name events by config alone, in the order of their attrs. */
static void read_old_event_name(struct perf_events *events, struct cursor entry)
{
    uint64_t config = cursor_u64(&entry);
    for (size_t i = 0; i < events->attrs.count; i++) {
        struct perf_attr *attr = &events->attrs.items[i];
        if (attr->config == config && !attr->name) {
            name_attr(events, attr, cursor_text(&entry));
            return;
        }
    }
}

static void read_build_id(struct perf_events *events, struct cursor *body, uint16_t misc)
{
    cursor_skip(body, sizeof(uint32_t));
    struct cursor field = cursor_take(body, 24);
    struct span bytes = cursor_bytes(&field, BUILD_ID_BYTES);
    uint8_t size = cursor_u8(&field);
    if ((misc & MISC_BUILD_ID_SIZE) && size < bytes.size)
        bytes.size = size;
    struct build_id id = build_id_from_bytes(bytes);
    if (!body->overrun && perf_cpu_mode(misc) != MODE_FOREIGN)
        perf_events_add_build_id(events, cursor_text(body), perf_cpu_mode(misc), id);
}

static void read_build_ids(struct perf_events *events, struct cursor *section)
{
    while (section->rest.size && !section->overrun) {
        cursor_skip(section, sizeof(uint32_t));
        uint16_t misc = cursor_u16(section);
        struct cursor body =
            cursor_take(section, (uint64_t)cursor_u16(section) - PERF_RECORD_HEADER_SIZE);
        read_build_id(events, &body, misc);
        section->overrun |= body.overrun;
    }
}

static void read_tracing_data(struct perf_events *events, struct cursor *section)
{
    tracepoints_read(&events->tracepoints, section, events->reading->profile);
}

static const struct feature_reader {
    enum perf_feature feature;
    enum fact fact; /* Used if there is no `read`. */
    const char *name;
    void (*read)(struct perf_events *events, struct cursor *section);
} READERS[] = {
    {FEATURE_TRACING_DATA, .name = "tracepoint format", .read = read_tracing_data},
    {FEATURE_BUILD_ID, .name = "build id", .read = read_build_ids},
    {FEATURE_HOSTNAME, FACT_HOST, "host name", NULL},
    {FEATURE_OSRELEASE, FACT_KERNEL, "kernel release", NULL},
    {FEATURE_VERSION, .name = "perf version", .read = read_version},
    {FEATURE_ARCH, FACT_ARCHITECTURE, "architecture", NULL},
    {FEATURE_CPUDESC, FACT_CPU, "CPU description", NULL},
    {FEATURE_CMDLINE, .name = "command line", .read = read_command},
    {FEATURE_EVENT_DESC, .name = "event name", .read = read_event_names},
    {FEATURE_FILE, .name = "symbol", .read = simpleperf_read_files},
    {FEATURE_META_INFO, .name = "meta_info", .read = simpleperf_read_meta_info},
    {FEATURE_FILE2, .name = "symbol", .read = simpleperf_read_files2},
};

/* Returns the feature's name if it is of use but damaged, else NULL. */
static const char *read_feature(struct perf_events *events, uint64_t feature, struct cursor section)
{
    for (const struct feature_reader *reader = READERS; reader < READERS + COUNT_OF(READERS);
         reader++) {
        if (reader->feature != feature)
            continue;
        /* An empty section is how perf says that it could not find something out. */
        if (section.rest.size && reader->read)
            reader->read(events, &section);
        else if (section.rest.size)
            read_fact(events, &section, reader->fact);
        return section.overrun ? reader->name : NULL;
    }
    return NULL;
}

static void warn_damaged(struct perf_events *events, const char *name)
{
    events->reading->collector->input.damaged |= name != NULL;
    if (name)
        collector_warn(
            events->reading->collector, NO_QUOTE,
            "the %s section is damaged or outside the file; every sample is still counted", name);
}

void perf_features_read(struct perf_events *events, const struct perf_header *header)
{
    for (struct cursor names = header->event_types; names.rest.size;)
        read_old_event_name(events, cursor_take(&names, OLD_EVENT_TYPE_SIZE));
    if (header->unfinished || header->cut)
        return;
    bool cut = perf_header_features_cut(header);
    if (cut)
        collector_cut_short(events->reading->collector,
                            "it ends at byte %zu, in the metadata after its samples",
                            header->file.rest.size);
    for (unsigned feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!perf_header_has_feature(header, feature))
            continue;
        const char *damaged = read_feature(events, feature, perf_header_feature(header, feature));
        warn_damaged(events, cut ? NULL : damaged);
    }
}

void perf_features_read_tracing_data(struct perf_events *events, struct span data)
{
    warn_damaged(events, read_feature(events, FEATURE_TRACING_DATA, cursor_little_endian(data)));
}

static void read_piped_attr(struct perf_events *events, struct cursor body)
{
    struct cursor size_field = cursor_slice(body, 4, 4);
    uint32_t size = cursor_u32(&size_field);
    struct cursor attr = cursor_take(&body, size ? size : 64);
    if (attr.overrun)
        warn_damaged(events, "event");
    else
        perf_add_attr(events, attr, body);
}

static void read_more_ids(struct perf_events *events, struct cursor body)
{
    struct cursor pairs = cursor_take_items(&body, cursor_u64(&body), 2 * sizeof(uint64_t));
    while (pairs.rest.size) {
        uint64_t index = cursor_u64(&pairs);
        perf_events_add_id(events, (size_t)index, cursor_u64(&pairs));
    }
}

void perf_features_apply_record(struct perf_events *events, const struct perf_record *record)
{
    struct cursor body = record->body;
    if (record->type == PERF_HEADER_ATTR) {
        read_piped_attr(events, body);
    } else if (record->type == PERF_HEADER_EVENT_TYPE) {
        read_old_event_name(events, body);
    } else if (record->type == PERF_HEADER_BUILD_ID) {
        read_build_id(events, &body, record->misc);
    } else if (record->type == PERF_HEADER_TRACING_DATA ||
               record->type == SIMPLEPERF_TRACING_DATA) {
        cursor_skip(&body, sizeof(uint32_t));
        if (body.rest.size && !body.rest.at[0]) /* Some versions of perf pad the size. */
            cursor_skip(&body, sizeof(uint32_t));
        perf_features_read_tracing_data(events, body.rest);
    } else if (record->type == PERF_HEADER_FEATURE) {
        uint64_t feature = cursor_u64(&body);
        warn_damaged(events, read_feature(events, feature, body));
    } else if (record->type == PERF_EVENT_UPDATE && cursor_u64(&body) == UPDATE_NAME) {
        struct perf_attr *attr = perf_events_find(events, cursor_u64(&body));
        name_attr(events, attr, cursor_text(&body));
    } else if (record->type == SIMPLEPERF_EVENT_ID) {
        read_more_ids(events, body);
    } else if (record->type == SIMPLEPERF_KERNEL_SYMBOL) {
        struct record symbols = {.type = RECORD_KALLSYMS,
                                 .kallsyms = cursor_bytes(&body, cursor_u32(&body))};
        symbolizer_apply(events->reading->symbolizer, &symbols);
    }
}
