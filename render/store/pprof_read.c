/* Reads a pprof file's events, samples and metadata. pprof_tables.c reads its locations. */
#include "render/store/pprof.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "aggregate/base/limits.h"
#include "aggregate/collect/decimals.h"
#include "render/store/pprof_labels.h"
#include "render/store/pprof_times.h"

#define NO_COLUMN SIZE_MAX

/* Which of a sample's values are an event's. */
struct column {
    struct event *event;
    size_t samples, weight;
    uint64_t factor; /* That converts the weight to the event's unit. */
};

struct pprof_reader {
    struct pprof_tables tables;
    ARRAY(struct column) columns;
    struct registry names_in_use;
    struct frame_list stack;
    struct arena scratch;
};

static bool is_sample_type(struct span bytes)
{
    struct cursor fields = cursor_little_endian(bytes);
    struct wire_field field;
    while (wire_next(&fields, &field))
        if (field.number > 2 || field.type != PROTOBUF_C_WIRE_TYPE_VARINT)
            return false;
    return bytes.size && !fields.rest.size && !fields.overrun;
}

bool pprof_probe(struct span head)
{
    struct cursor fields = cursor_little_endian(head);
    struct wire_field field;
    while (wire_next(&fields, &field) &&
           (field.number <= LAST_PPROF_FIELD || field.number == FIELD_SAVED))
        if (field.number == FIELD_SAMPLE_TYPE || field.number == FIELD_SAVED)
            return field.number == FIELD_SAVED || is_sample_type(field.bytes);
    return false;
}

static struct span type_name(struct pprof_reader *reader, size_t index)
{
    const char *name =
        pprof_string(&reader->tables, reader->tables.file->sample_types[index]->type);
    return span_of(name ? name : UNNAMED_EVENT);
}

/* The event whose samples type `index` counts, if the next type is its weight: our NAME_samples and
 * NAME, or perf_data_converter's NAME_sample and NAME_event. Else empty. */
static struct span paired_event(struct pprof_reader *reader, size_t index)
{
    if (index + 1 >= reader->tables.file->n_sample_types)
        return span_of("");
    struct span count = type_name(reader, index), weight = type_name(reader, index + 1);
    bool paired = span_take_suffix(&count, "_samples") ||
                  (span_take_suffix(&count, "_sample") && span_take_suffix(&weight, "_event"));
    return paired && span_equal(count, weight) ? weight : span_of("");
}

/* Two types of one name, as in bytes and in objects, must not be added up. */
static const char *unused_name(struct pprof_reader *reader, struct span name)
{
    struct name_use {
        const char *name;
        size_t times;
    };
    struct profile *profile = reader->tables.collector->profile;
    const char *key = profile_text(profile, name);
    struct name_use *use = registry_intern(&reader->names_in_use, &key, sizeof key, sizeof *use);
    return ++use->times > 1 ? profile_format(profile, "%s#%zu", key, use->times) : key;
}

static void add_column(struct pprof_reader *reader, struct span name, size_t samples, size_t weight)
{
    struct collector *collector = reader->tables.collector;
    const char *unit_text =
        pprof_string(&reader->tables, reader->tables.file->sample_types[weight]->unit);
    struct scaled_unit given = unit_parse(span_of(unit_text ? unit_text : ""));
    enum unit unit = samples == weight ? UNIT_SAMPLES : given.unit;
    if (!reader->columns.count)
        collector->input.unit_factor = given.factor;
    struct event *event = profile_event(collector->profile, unused_name(reader, name), unit);
    ARRAY_PUSH(reader->columns, (struct column){event, samples, weight, given.factor});
}

static bool counts_samples(struct pprof_reader *reader, size_t index)
{
    const char *unit =
        pprof_string(&reader->tables, reader->tables.file->sample_types[index]->unit);
    return span_is(type_name(reader, index), "samples") &&
           !unit_is_measure(unit_parse(span_of(unit ? unit : "")).unit);
}

/* The first event is the default one, so for another tool's file that type goes first. */
static void find_columns(struct pprof_reader *reader)
{
    const Pprof__Profile *file = reader->tables.file;
    size_t count = file->n_sample_types, samples = NO_COLUMN, first = count - 1;
    bool paired = paired_event(reader, 0).size;
    for (size_t i = 0; i < count; i++) {
        if (counts_samples(reader, i))
            samples = i;
        if (file->default_sample_type && file->sample_types[i]->type == file->default_sample_type)
            first = i;
    }
    if (file->saved)
        first = 0;
    else if (paired)
        first -= first % 2; /* The start of its pair. */
    for (size_t step = 0; step < count; step++) {
        size_t index = (first + step) % count;
        struct span event = paired_event(reader, index);
        if (event.size)
            add_column(reader, event, index, index + 1);
        else
            add_column(reader, type_name(reader, index), samples, index);
        step += event.size > 0;
    }
}

/* Of the event that it has most of. */
static uint64_t samples_in(const struct pprof_reader *reader, const Pprof__Sample *sample)
{
    int64_t most = 0;
    for (size_t i = 0; i < reader->columns.count; i++) {
        size_t column = reader->columns.items[i].samples;
        if (column != NO_COLUMN && sample->values[column] > most)
            most = sample->values[column];
    }
    return (uint64_t)most;
}

static bool read_sample(struct pprof_reader *reader, struct span bytes, struct error *err)
{
    struct collector *collector = reader->tables.collector;
    const Pprof__Saved *saved = reader->tables.file->saved;
    arena_reset(&reader->scratch);
    const Pprof__Sample *sample = wire_unpack(&pprof__sample__descriptor, bytes, &reader->scratch);
    if (!sample)
        return fail(err, "not a valid message");
    if (sample->n_values != reader->tables.file->n_sample_types)
        return fail(err, "it has %zu values for %zu sample types", sample->n_values,
                    reader->tables.file->n_sample_types);
    for (size_t i = 0; i < sample->n_values; i++)
        if (sample->values[i] < 0)
            return fail(err, "a value is negative, so this is a difference between profiles and "
                             "has no flame graph");

    struct sample_origin origin = {.pid = NO_ID, .tid = NO_ID, .cpu = NO_ID, .time = NO_TIME};
    pprof_labels_read(&reader->tables, sample, &reader->scratch, &origin);
    bool is_timed = saved && sample->n_buckets && collector_wants_times(collector);
    if (!is_timed &&
        !collector_selects_many(collector, NO_TIME, origin.cpu, samples_in(reader, sample)))
        return true;
    reader->stack.count = 0;
    for (size_t i = 0; i < sample->n_locations; i++)
        if (!pprof_add_location(&reader->tables, sample->locations[i], &reader->stack, err))
            return false;
    for (size_t i = 0; i < reader->columns.count; i++) {
        struct column column = reader->columns.items[i];
        origin.event = column.event;
        origin.tally = (struct tally){
            column.samples == NO_COLUMN ? 0 : (uint64_t)sample->values[column.samples],
            unit_convert((uint64_t)sample->values[column.weight], column.factor)};
        if (is_timed && !tally_is_empty(origin.tally)) {
            node_id node = collector_descend(collector, collector_root(collector, &origin),
                                             reader->stack.items, reader->stack.count);
            collector->too_deep |= reader->stack.count > DEEPEST_STACK;
            if (!pprof_times_read(sample, saved->bucket_ns, origin, node, collector, err))
                return false;
            continue;
        }
        if (column.event->unit == UNIT_UNKNOWN)
            origin.tally.weight =
                decimals_scale(collector, column.event,
                               (struct decimal){origin.tally.weight, saved ? saved->decimals : 0});
        if (!tally_is_empty(origin.tally))
            collector_add(collector, &origin, reader->stack.items, reader->stack.count);
    }
    return true;
}

static bool read_samples(struct pprof_reader *reader, struct span bytes, struct error *err)
{
    struct cursor fields = cursor_little_endian(bytes);
    for (struct wire_field field; wire_next(&fields, &field);)
        if (field.number == FIELD_SAMPLE && !read_sample(reader, field.bytes, err))
            return fail_within(err, "sample at byte %zu", (size_t)(field.whole.at - bytes.at));
    return true;
}

static struct measures measures_of(const Pprof__Measures *saved)
{
    if (!saved || !saved->runs)
        return (struct measures){0};
    double work = isnormal(saved->work) && saved->work > 0 ? saved->work : 0;
    return (struct measures){saved->runs,           saved->wall_ns, saved->cpu_ns,
                             saved->peak_rss_bytes, work,           saved->is_together,
                             saved->queued_ns};
}

static struct pairing pairing_of(const Pprof__Pairing *saved)
{
    if (!saved)
        return (struct pairing){0};
    return (struct pairing){saved->id, saved->is_sequential, saved->is_of_waits,
                            measures_of(saved->alone)};
}

static bool read_metadata(struct pprof_tables *tables, struct error *err)
{
    struct collector *collector = tables->collector;
    const Pprof__Saved *saved = tables->file->saved;
    collector->input.duration_ns =
        tables->file->duration_ns > 0 ? (uint64_t)tables->file->duration_ns : 0;
    const char *dropped = pprof_string(tables, tables->file->drop_frames);
    if (dropped)
        collector_note(
            collector, span_of(dropped),
            "pprof would hide the frames that match its drop_frames, which --hide can do here");
    if (!saved)
        return true;
    if (saved->version > PPROF_VERSION)
        return fail(
            err, "it was saved in version %" PRIu32 " of the format, which needs a newer flamefold",
            saved->version);
    if (saved->decimals > MOST_DECIMALS)
        return fail(err, "its weights have %" PRIu32 " decimals, more than are ever saved",
                    saved->decimals);
    for (size_t i = 0; i < saved->n_facts && i < FACT_COUNT; i++)
        collector->input.facts[i] = pprof_string(tables, saved->facts[i]);
    collector->input.lost = saved->lost;
    collector->input.skipped = saved->skipped;
    collector->input.measures = measures_of(saved->measures);
    collector->input.pairing = pairing_of(saved->pairing);
    collector->input.blind_spots = saved->blind_spots;
    collector->input.filtered = saved->filtered;
    collector_restore_marks(collector, saved->incomplete, saved->pruned);
    /* As a quote, since anyone can write a file. */
    for (size_t i = 0; i < saved->n_warnings; i++)
        notes_add(
            &collector->profile->notes,
            (struct note){NULL, SAVED_WARNING, pprof_string(tables, saved->warnings[i]), true});
    return true;
}

bool pprof_read(struct span bytes, struct collector *collector, struct pprof_symbolizer symbolizer,
                struct error *err)
{
    struct pprof_reader reader = {.tables = {.collector = collector, .symbolizer = symbolizer}};
    bool ok = (!collector->input.incomplete ||
               fail(err, "the file is cut short, and a pprof file gives its names last")) &&
              pprof_tables_read(&reader.tables, bytes, err) && read_metadata(&reader.tables, err);
    if (ok)
        find_columns(&reader);
    ok = ok && read_samples(&reader, bytes, err);
    ok = ok && (!reader.tables.bad_index ||
                fail(err, "it refers to a string that its table does not hold"));
    for (size_t i = 0; i < reader.columns.count; i++)
        decimals_note(collector, reader.columns.items[i].event);
    pprof_tables_free(&reader.tables);
    free(reader.columns.items);
    registry_free(&reader.names_in_use);
    free(reader.stack.items);
    arena_free(&reader.scratch);
    return ok;
}
