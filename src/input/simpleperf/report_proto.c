/* The reader for `simpleperf report-sample --protobuf`. */
#include "src/input/simpleperf/report_sample.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/model/event_name.h"
#include "render/store/wire.h"
#include "src/input/simpleperf/shared.h"
#include "src/input/simpleperf/simpleperf.pb-c.h"

static const char MAGIC[] = "SIMPLEPERF";
enum { VERSION = 1, ITEM_SAMPLE = 1, ITEM_SWITCH = 6, SAMPLE_TIME_FIELD = 1 };

struct known_file {
    uint32_t id; /* The key. */
    const Simpleperf__File *message;
};

struct known_thread {
    int32_t tid, pid; /* The tid is the key. */
    const char *name;
};

struct report_reader {
    struct reading *reading;
    struct arena tables, scratch; /* For unpacked files, and for one sample. */
    struct registry files, threads;
    ARRAY(struct event *) events;
    struct flat_table frames; /* From a file and symbol to their frame, plus 1. */
    ARRAY(location_id) stack;
    struct record_log log;
};

bool report_proto_probe(struct span head)
{
    return span_starts(head, MAGIC) && head.size >= sizeof MAGIC + 1 && !head.at[sizeof MAGIC];
}

static void add_event(struct report_reader *reader, struct span name)
{
    struct profile *profile = reader->reading->profile;
    ARRAY_PUSH(reader->events,
               profile_event(profile, profile_text(profile, name), event_unit(name)));
}

static void remember(struct report_reader *reader, const Simpleperf__Item *item)
{
    struct collector *collector = reader->reading->collector;
    if (item->file) {
        struct known_file *file =
            registry_intern(&reader->files, &item->file->id, sizeof file->id, sizeof *file);
        file->message = item->file;
    } else if (item->thread) {
        struct known_thread *thread = registry_intern(&reader->threads, &item->thread->tid,
                                                      sizeof thread->tid, sizeof *thread);
        thread->pid = (int32_t)item->thread->pid;
        thread->name = simpleperf_thread_name(collector->profile, wire_span(item->thread->name));
    } else if (item->facts) {
        for (size_t i = 0; i < item->facts->n_events; i++)
            add_event(reader, wire_span(item->facts->events[i]));
        collector_set_fact(collector, FACT_APP, wire_span(item->facts->app));
        if (item->facts->trace_offcpu)
            simpleperf_note_fact(reader->reading, span_of("trace_offcpu"), span_of("true"));
    } else if (item->losses) {
        collector->input.lost += item->losses->lost;
    }
}

/* The first pass. Files and threads come after the samples, and samples are not sorted. */
static bool survey_item(struct report_reader *reader, struct span bytes,
                        const struct wire_field *body, struct error *err)
{
    if (body->number == ITEM_SAMPLE) {
        struct cursor fields = cursor_little_endian(body->bytes);
        struct wire_field first;
        if (wire_next(&fields, &first) && first.number == SAMPLE_TIME_FIELD)
            collector_note_time(reader->reading->collector, first.value);
    } else if (body->number != ITEM_SWITCH) {
        const Simpleperf__Item *item =
            wire_unpack(&simpleperf__item__descriptor, bytes, &reader->tables);
        if (!item)
            return fail(err, "not a valid message");
        remember(reader, item);
    }
    return true;
}

static location_id find_frame(struct report_reader *reader, const Simpleperf__Frame *entry)
{
    struct collector *collector = reader->reading->collector;
    uint64_t key = (uint64_t)entry->file << 32 | (uint32_t)entry->symbol;
    uint32_t known = flat_table_get(&reader->frames, key);
    if (known)
        return known - 1;

    const struct known_file *known_file =
        registry_find(&reader->files, &entry->file, sizeof entry->file);
    const Simpleperf__File *file = known_file ? known_file->message : NULL;
    struct span symbol = {0};
    size_t index = (size_t)entry->symbol;
    if (file && index < file->n_mangled)
        symbol = wire_span(file->mangled[index]);
    else if (file && index < file->n_demangled)
        symbol = wire_span(file->demangled[index]);
    location_id frame = simpleperf_frame(collector, file ? wire_span(file->path) : span_of(""),
                                         symbol, entry->address);
    if (symbol.size || !collector->options->keep_offsets)
        flat_table_put(&reader->frames, key, frame + 1);
    return frame;
}

static void describe_thread(struct report_reader *reader, struct sample_origin *origin)
{
    const struct known_thread *thread =
        registry_find(&reader->threads, &origin->tid, sizeof origin->tid);
    if (!thread)
        return;
    const struct known_thread *main_thread =
        registry_find(&reader->threads, &thread->pid, sizeof thread->pid);
    origin->pid = thread->pid;
    origin->thread = thread->name;
    origin->process = main_thread ? main_thread->name : NULL;
}

static bool log_switch(struct report_reader *reader, struct span bytes, struct error *err)
{
    const Simpleperf__Switch *change =
        wire_unpack(&simpleperf__switch__descriptor, bytes, &reader->scratch);
    if (change)
        simpleperf_log_switch(reader->reading, &reader->log, (int32_t)change->tid, change->time,
                              !change->on);
    return change || fail(err, "not a valid context switch");
}

/* The second pass. */
static bool count_item(struct report_reader *reader, struct span bytes,
                       const struct wire_field *body, struct error *err)
{
    (void)bytes;
    arena_reset(&reader->scratch);
    if (body->number != ITEM_SAMPLE)
        return body->number != ITEM_SWITCH || log_switch(reader, body->bytes, err);
    const Simpleperf__Sample *sample =
        wire_unpack(&simpleperf__sample__descriptor, body->bytes, &reader->scratch);
    if (!sample)
        return fail(err, "not a valid sample");
    if (!reader->events.count) /* Old versions list no events. */
        add_event(reader, span_of(UNNAMED_EVENT));
    if (sample->event >= reader->events.count)
        return fail(err, "the sample is of event %" PRIu32 ", but only %zu are listed",
                    sample->event, reader->events.count);

    struct sample_origin origin = {
        .event = reader->events.items[sample->event],
        .pid = NO_ID,
        .tid = sample->has_tid ? sample->tid : NO_ID,
        .cpu = NO_ID,
        .time = sample->has_time ? sample->time : NO_TIME,
        .tally = {1, sample->has_weight ? sample->weight : 1},
    };
    describe_thread(reader, &origin);
    reader->stack.count = 0;
    for (size_t i = 0; i < sample->n_frames; i++)
        ARRAY_PUSH(reader->stack, find_frame(reader, sample->frames[i]));
    if (collector_selects(reader->reading->collector, origin.time, origin.cpu))
        collector_add(reader->reading->collector, &origin, reader->stack.items,
                      reader->stack.count);
    simpleperf_log_sample(reader->reading, &reader->log, &origin,
                          (struct frame_span){reader->stack.items, reader->stack.count});
    return true;
}

typedef bool item_handler(struct report_reader *reader, struct span bytes,
                          const struct wire_field *body, struct error *err);

static bool for_each_item(struct report_reader *reader, struct cursor items, item_handler *handle,
                          struct error *err)
{
    struct reading *reading = reader->reading;
    for (size_t released = 0;;) {
        size_t offset = reading->bytes.size - items.rest.size;
        struct cursor item = cursor_take(&items, cursor_u32(&items));
        struct span bytes = item.rest;
        if (items.overrun)
            collector_cut_short(reading->collector,
                                "it ends at the item at byte %zu, and names come last", offset);
        if (!bytes.size)
            return true;
        struct wire_field body;
        if (!(wire_next(&item, &body) ? handle(reader, bytes, &body, err)
                                      : fail(err, "not a valid message")))
            return fail_within(err, "item at byte %zu", offset);
        reading_release(reading->file, bytes.at, &released);
    }
}

bool report_proto_read(struct reading *reading, struct error *err)
{
    struct cursor items = cursor_little_endian(reading->bytes);
    if (!span_take(&items.rest, MAGIC))
        return fail(err, "byte 0: this format starts with %s, and the file does not", MAGIC);
    unsigned version = cursor_u16(&items);
    if (version != VERSION)
        return fail(err, "byte %zu: version %u is not known; only version %d is", strlen(MAGIC),
                    version, VERSION);

    struct report_reader reader = {.reading = reading};
    reading_add_traits(reading, RECORDING_BY_SIMPLEPERF);
    bool ok = for_each_item(&reader, items, survey_item, err) &&
              for_each_item(&reader, items, count_item, err) &&
              record_log_replay(&reader.log, reading, err);
    record_log_discard(&reader.log);
    arena_free(&reader.tables);
    arena_free(&reader.scratch);
    registry_free(&reader.files);
    registry_free(&reader.threads);
    free(reader.events.items);
    flat_table_free(&reader.frames);
    free(reader.stack.items);
    return ok;
}
