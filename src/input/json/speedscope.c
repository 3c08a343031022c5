#include "src/input/json/speedscope.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "aggregate/base/limits.h"
#include "src/input/folded/weight.h"
#include "src/input/json/speedscope_tables.h"

/* The second pass can then find more than the first did. */
#define CHANGED_WHILE_READ "the file changed while it was being read"

enum field {
    PROFILES = JSON_FIRST_FIELD,
    PROFILE,
    SAMPLES,
    SAMPLE,
    SAMPLE_FRAME,
    EVENTS,
    EVENT,
    EVENT_TYPE,
    EVENT_AT,
    EVENT_FRAME,
};

static const struct json_rule RULES[] = {
    {JSON_TOP, "profiles", JSON_ARRAY, PROFILES, false},
    {PROFILES, NULL, JSON_OBJECT, PROFILE, false},
    {PROFILE, "samples", JSON_ARRAY, SAMPLES, false},
    {SAMPLES, NULL, JSON_ARRAY, SAMPLE, false},
    {SAMPLE, NULL, JSON_INTEGER, SAMPLE_FRAME, false},
    {PROFILE, "events", JSON_ARRAY, EVENTS, false},
    {EVENTS, NULL, JSON_OBJECT, EVENT, false},
    {EVENT, "type", JSON_STRING, EVENT_TYPE, false},
    {EVENT, "at", JSON_REAL, EVENT_AT, false},
    {EVENT, "frame", JSON_INTEGER, EVENT_FRAME, false},
    {0},
};

struct open_frame {
    size_t frame;
    node_id node; /* 0 until some weight needs it. */
};

struct frame_event {
    bool opens, closes, has_frame;
    int64_t frame;
    long double at; /* NAN until it is read. */
};

struct speedscope_reader {
    struct collector *collector;
    struct speedscope_tables tables;
    location_id *locations; /* By frame. */
    bool has_one_unit;
    const struct event *unitless; /* Only its weights can have fractions. */
    long double start_ns;         /* Of the earliest profile that has times. */

    const struct speedscope_profile *current;
    struct sample_origin origin;
    ARRAY(struct open_frame) stack; /* Root first. */
    size_t next_weight;
    struct frame_event event;
    long double last_at;
};

/* A sampled profile has none: its exporter may have merged, sorted or left out samples. */
static bool has_times(const struct speedscope_profile *profile)
{
    return profile->type == SPEEDSCOPE_EVENTED && profile->unit.unit == UNIT_NANOSECONDS;
}

static void prepare(struct speedscope_reader *reader)
{
    const struct speedscope_tables *tables = &reader->tables;
    struct named_frames stand_ins = {.profile = reader->collector->profile, .is_exact = true};
    reader->locations = alloc_zeroed(tables->frames.count, sizeof *reader->locations);
    for (size_t i = 0; i < tables->frames.count; i++)
        reader->locations[i] = exporter_locate(tables->exporter, &tables->frames.items[i],
                                               &stand_ins, reader->collector->options);
    named_frames_free(&stand_ins);

    reader->has_one_unit = true;
    reader->start_ns = INFINITY;
    for (size_t i = 0; i < tables->profiles.count; i++) {
        const struct speedscope_profile *profile = &tables->profiles.items[i];
        reader->has_one_unit &= profile->unit.unit == tables->profiles.items[0].unit.unit;
        if (has_times(profile)) {
            reader->start_ns = fminl(reader->start_ns, profile->start * profile->unit.factor);
            collector_note_time(reader->collector, 0);
        }
    }
    reader->collector->input.unit_factor = tables->profiles.items[0].unit.factor;
}

/* Only our own export says what was measured. Units must not be added up, so they can name it. */
static struct span event_name(const struct speedscope_reader *reader)
{
    struct span name = span_of(reader->current->name);
    if (reader->tables.exporter != EXPORTER_FLAMEFOLD)
        return span_of(reader->has_one_unit ? UNNAMED_EVENT
                                            : unit_name(reader->current->unit.unit));
    if (span_take_suffix(&name, " (incomplete recording)"))
        collector_restore_marks(reader->collector, true, false);
    return name.size ? name : span_of(UNNAMED_EVENT);
}

static void begin_profile(struct speedscope_reader *reader)
{
    struct profile *profile = reader->collector->profile;
    const struct speedscope_tables *tables = &reader->tables;
    reader->current = reader->current ? reader->current + 1 : tables->profiles.items;
    reader->origin = collector_origin_of(profile_event(
        profile, profile_text(profile, event_name(reader)), reader->current->unit.unit));
    exporter_set_thread(tables->exporter, reader->current->name, tables->profiles.count == 1,
                        profile, &reader->origin);
    reader->last_at = reader->current->start;
}

static bool push_frame(struct speedscope_reader *reader, int64_t frame, struct error *err)
{
    if ((uint64_t)frame >= reader->tables.frames.count)
        return fail(err, "frame %" PRId64 " is not among the %zu that are listed", frame,
                    reader->tables.frames.count);
    if (reader->stack.count == DEEPEST_STACK)
        return fail(err, "a stack is deeper than the limit of %d frames", DEEPEST_STACK);
    ARRAY_PUSH(reader->stack, (struct open_frame){.frame = (size_t)frame});
    return true;
}

static void add_stack(struct speedscope_reader *reader, struct tally tally)
{
    if (tally_is_empty(tally))
        return;
    struct open_frame *frames = reader->stack.items;
    size_t placed = reader->stack.count;
    while (placed && !frames[placed - 1].node)
        placed--;
    node_id node =
        placed ? frames[placed - 1].node : collector_root(reader->collector, &reader->origin);
    for (size_t i = placed; i < reader->stack.count; i++)
        node = frames[i].node =
            collector_descend(reader->collector, node, &reader->locations[frames[i].frame], 1);
    reader->origin.tally = tally;
    collector_add_at(reader->collector, &reader->origin, node);
}

/* Weights with no unit keep their fractions, as those of folded stacks do. */
static uint64_t weight_of(struct speedscope_reader *reader, long double value)
{
    if (reader->current->unit.unit != UNIT_UNKNOWN)
        return json_round(value * reader->current->unit.factor);
    struct decimal number = {json_round(value), 0};
    char text[64];
    if (value != (long double)number.digits) {
        snprintf(text, sizeof text, "%.*Lf", MOST_DECIMALS, value);
        weight_parse(span_of(text), &number);
    }
    reader->unitless = reader->origin.event;
    return decimals_scale(reader->collector, reader->origin.event, number);
}

static void add_untimed(struct speedscope_reader *reader, uint64_t samples, long double value)
{
    reader->origin.time = NO_TIME;
    if (collector_selects(reader->collector, NO_TIME, NO_ID))
        add_stack(reader, (struct tally){samples, weight_of(reader, value)});
}

static uint64_t time_of(const struct speedscope_reader *reader, long double at)
{
    return json_round(at * reader->current->unit.factor - reader->start_ns);
}

/* Of a call that lies partly outside --time, only the rest counts. */
static void add_timed(struct speedscope_reader *reader, uint64_t from, uint64_t to)
{
    struct collector *collector = reader->collector;
    uint64_t start = collector_window_start(collector), end = collector_window_end(collector);
    reader->origin.time = from < start && start < to ? start : from;
    reader->origin.is_interval = true;
    collector_note_end(collector, to);
    if (collector_selects(collector, reader->origin.time, NO_ID))
        add_stack(reader, (struct tally){0, (to < end ? to : end) - reader->origin.time});
}

/* What has passed since the last event goes to the frames that were open. */
static bool advance(struct speedscope_reader *reader, long double at, struct error *err)
{
    long double last = reader->last_at;
    reader->last_at = at;
    if (at < last)
        return fail(err, "an event at %.15Lg comes after %.15Lg", at, last);
    if (at == last || !reader->stack.count)
        return true;
    if (has_times(reader->current))
        add_timed(reader, time_of(reader, last), time_of(reader, at));
    else
        add_untimed(reader, 0, at - last);
    return true;
}

static bool apply_event(struct speedscope_reader *reader, struct error *err)
{
    const struct frame_event *event = &reader->event;
    if (!(event->opens || event->closes) || !event->has_frame || isnan(event->at))
        return fail(err, "an event needs a 'type' of O or C, a 'frame' and an 'at'");
    if (!advance(reader, event->at, err))
        return false;
    if (event->opens)
        return push_frame(reader, event->frame, err);
    size_t depth = reader->stack.count;
    if (!depth || (int64_t)reader->stack.items[depth - 1].frame != event->frame)
        return fail(err, "frame %" PRId64 " is closed, but is not the innermost that is open",
                    event->frame);
    reader->stack.count--;
    return true;
}

static bool read_value(void *context, const struct json_value *value, struct error *err)
{
    struct speedscope_reader *reader = context;
    switch (value->field) {
    case PROFILE:
        if (reader->current == &reader->tables.profiles.items[reader->tables.profiles.count - 1])
            return fail(err, CHANGED_WHILE_READ);
        begin_profile(reader);
        break;
    case SAMPLE_FRAME:
        return push_frame(reader, value->integer, err);
    case EVENT:
        reader->event = (struct frame_event){.at = NAN};
        break;
    case EVENT_TYPE:
        reader->event.opens = span_is(value->text, "O");
        reader->event.closes = span_is(value->text, "C");
        break;
    case EVENT_AT:
        reader->event.at = value->real;
        break;
    case EVENT_FRAME:
        reader->event.frame = value->integer;
        reader->event.has_frame = true;
        break;
    }
    return true;
}

static bool end_sample(struct speedscope_reader *reader, struct error *err)
{
    if (reader->next_weight == reader->tables.weights.count)
        return fail(err, CHANGED_WHILE_READ);
    add_untimed(reader, reader->tables.exporter == EXPORTER_SPY,
                reader->tables.weights.items[reader->next_weight++]);
    reader->stack.count = 0;
    return true;
}

static bool close_value(void *context, int field, struct error *err)
{
    struct speedscope_reader *reader = context;
    if (field == SAMPLE)
        return end_sample(reader, err);
    if (field == EVENT)
        return apply_event(reader, err);
    if (field == PROFILE && reader->stack.count)
        return fail(err, "the profile ends while frame %zu is open",
                    reader->stack.items[reader->stack.count - 1].frame);
    return true;
}

bool speedscope_probe(struct span head)
{
    return speedscope_tables_probe(head);
}

bool speedscope_read(struct reading *reading, struct error *err)
{
    struct speedscope_reader reader = {.collector = reading->collector};
    struct json_handlers handlers = {read_value, close_value};
    bool ok = speedscope_tables_read(&reader.tables, reading, err);
    if (ok)
        prepare(&reader);
    ok = ok && json_stream_read(reading, RULES, handlers, &reader, err);
    if (reader.unitless)
        decimals_note(reading->collector, reader.unitless);
    speedscope_tables_free(&reader.tables);
    free(reader.locations);
    free(reader.stack.items);
    return ok;
}
