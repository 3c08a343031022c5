#include "src/input/quipper/quipper.h"

#include <stdlib.h>

#include "render/store/wire.h"
#include "src/input/protobuf/text_format.h"
#include "src/input/quipper/messages.h"
#include "src/input/time_order.h"

/* The few fields that are looked at without unpacking. */
enum { RECORDING_ATTRS = 1, RECORDING_EVENTS = 2 };
enum { EVENT_MMAP = 2, EVENT_TIMESTAMP = 10 };

struct quipper_reader {
    struct reading *reading;
    const struct mapped_file *file;
    struct perf_events events;
    ARRAY(const char *) event_names;
    struct arena arena;
    bool has_mappings;
};

static bool find_field(struct span message, uint32_t number, struct wire_field *field)
{
    for (struct cursor fields = cursor_little_endian(message); wire_next(&fields, field);)
        if (field->number == number)
            return true;
    return false;
}

/* Attrs and events both start with a message of small numbers: the attr, or a header or body. No
 * text starts that way, since the keys of those numbers are control characters. */
static bool starts_with_numbers(struct span message)
{
    struct cursor outer = cursor_little_endian(message);
    struct wire_field first, number;
    if (!wire_next(&outer, &first) || first.type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        return false;
    struct cursor inner = cursor_little_endian(first.bytes);
    if (!wire_next(&inner, &number) || number.type != PROTOBUF_C_WIRE_TYPE_VARINT ||
        number.number > 3)
        return false;
    while (wire_next(&inner, &number))
        continue;
    return !inner.rest.size && !inner.overrun;
}

bool quipper_probe(struct span head)
{
    struct cursor fields = cursor_little_endian(head);
    struct wire_field field;
    for (int tried = 0; tried < 1000 && wire_next(&fields, &field); tried++)
        if (field.number == RECORDING_ATTRS || field.number == RECORDING_EVENTS)
            return starts_with_numbers(field.bytes);
    return false;
}

static bool read_metadata_field(struct quipper_reader *reader, const struct wire_field *field,
                                struct error *err)
{
    size_t offset = (size_t)(field->whole.at - reader->file->bytes.at);
    arena_reset(&reader->arena);
    const Quipper__Recording *part =
        wire_unpack(&quipper__recording__descriptor, field->whole, &reader->arena);
    if (!part && field->number == RECORDING_ATTRS)
        return fail(err, "file_attrs at byte %zu: not a valid message", offset);
    if (!part) {
        reader->reading->collector->input.damaged = true;
        collector_warn(reader->reading->collector, NO_QUOTE,
                       "the metadata at byte %zu is damaged; every sample is still counted",
                       offset);
        return true;
    }
    quipper_apply_metadata(&reader->events, part);
    if (part->n_event_types) {
        struct span name = wire_span(part->event_types[0]->name);
        ARRAY_PUSH(reader->event_names,
                   name.size ? profile_text(reader->reading->profile, name) : NULL);
    }
    return true;
}

/* Writers go in field order, so build ids and event names come after the events. */
static bool read_metadata(struct quipper_reader *reader, struct error *err)
{
    struct span bytes = reader->file->bytes;
    struct cursor fields = cursor_little_endian(bytes);
    struct wire_field field, ignored;
    size_t offset = 0, released = 0;
    for (; wire_next(&fields, &field); offset += field.whole.size) {
        reading_release(reader->file, field.whole.at, &released);
        if (field.number == RECORDING_EVENTS)
            reader->has_mappings =
                reader->has_mappings || find_field(field.bytes, EVENT_MMAP, &ignored);
        else if (!read_metadata_field(reader, &field, err))
            return false;
    }
    if (fields.overrun && offset)
        collector_cut_short(reader->reading->collector, "it ends inside the field at byte %zu",
                            offset);
    else if (offset < bytes.size)
        return fail(err, "byte %zu: not a field of a PerfDataProto", offset);
    if (reader->event_names.count == reader->events.attrs.count)
        for (size_t i = 0; i < reader->event_names.count; i++)
            reader->events.attrs.items[i].name = reader->event_names.items[i];
    return true;
}

static const Quipper__Event *unpack_event(struct quipper_reader *reader, struct span bytes)
{
    arena_reset(&reader->arena);
    return wire_unpack(&quipper__event__descriptor, bytes, &reader->arena);
}

static uint64_t event_time(struct quipper_reader *reader, struct span bytes)
{
    /* If only samples have times, sorting would move every mapping in front of them. */
    if (reader->events.attrs.count && !reader->events.attrs.items[0].sample_id_all)
        return NO_TIME;
    struct wire_field timestamp;
    if (find_field(bytes, EVENT_TIMESTAMP, &timestamp) && timestamp.value)
        return timestamp.value;
    const Quipper__Event *event = unpack_event(reader, bytes);
    return event ? quipper_event_time(event) : NO_TIME;
}

static bool next_event(void *context, struct cursor *rest, struct timed *record)
{
    struct quipper_reader *reader = context;
    struct wire_field field;
    while (wire_next(rest, &field)) {
        if (field.number == RECORDING_EVENTS) {
            *record = (struct timed){event_time(reader, field.bytes), field.bytes.at,
                                     (uint32_t)field.bytes.size, field.type,
                                     (uint64_t)(field.whole.at - reader->file->bytes.at)};
            return true;
        }
    }
    return false;
}

static bool apply_event(void *context, const struct timed *record, struct error *err)
{
    struct quipper_reader *reader = context;
    const Quipper__Event *event = unpack_event(reader, (struct span){record->bytes, record->size});
    if (!event || record->tag != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        return fail(err, "event at byte %zu: not a valid message", (size_t)record->offset);
    quipper_apply_event(&reader->events, event);
    return true;
}

static void survey_switches(struct quipper_reader *reader)
{
    struct switch_survey survey = {0};
    struct cursor rest = cursor_little_endian(reader->file->bytes);
    size_t released = 0;
    for (struct wire_field field; !switch_survey_is_done(&survey) && wire_next(&rest, &field);) {
        const Quipper__Event *event =
            field.number == RECORDING_EVENTS ? unpack_event(reader, field.bytes) : NULL;
        if (event)
            quipper_survey_event(&reader->events, event, &survey);
        reading_release(reader->file, rest.rest.at, &released);
    }
    reading_add_traits(reader->reading, survey.traits);
}

static bool read_encoded(struct reading *reading, const struct mapped_file *file, struct error *err)
{
    struct quipper_reader reader = {.reading = reading, .file = file, .events.reading = reading};
    bool ok = read_metadata(&reader, err);
    if (!reader.has_mappings)
        reading_add_traits(reading, RECORDING_WITHOUT_MAPPINGS);
    if (ok && perf_events_have_switches(&reader.events))
        survey_switches(&reader);
    ok = ok && sequence_replay(
                   &(struct sequence){file, file->bytes, &reader, next_event, apply_event}, err);
    perf_events_finish(&reader.events);
    free(reader.event_names.items);
    arena_free(&reader.arena);
    return ok;
}

bool quipper_read(struct reading *reading, struct error *err)
{
    return read_encoded(reading, reading->file, err);
}

bool quipper_text_probe(struct span head)
{
    return text_format_probe(&quipper__recording__descriptor, head);
}

bool quipper_text_read(struct reading *reading, struct error *err)
{
    struct mapped_file encoded;
    if (!text_format_encode(&quipper__recording__descriptor, reading, &encoded, err))
        return false;
    bool ok = read_encoded(reading, &encoded, err);
    mapped_file_close(&encoded);
    return ok;
}
