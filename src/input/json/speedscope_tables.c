#include "src/input/json/speedscope_tables.h"

#include <stdlib.h>

enum field {
    EXPORTER = JSON_FIRST_FIELD,
    SHARED,
    FRAMES,
    FRAME,
    FRAME_NAME,
    FRAME_FILE,
    FRAME_LINE,
    PROFILES,
    PROFILE,
    TYPE,
    NAME,
    UNIT,
    START,
    SAMPLES,
    SAMPLE,
    WEIGHTS,
    WEIGHT,
    EVENTS,
    EVENT,
};

static const struct json_rule RULES[] = {
    {JSON_TOP, "exporter", JSON_STRING, EXPORTER, false},
    {JSON_TOP, "shared", JSON_OBJECT, SHARED, false},
    {SHARED, "frames", JSON_ARRAY, FRAMES, true},
    {FRAMES, NULL, JSON_OBJECT, FRAME, false},
    {FRAME, "name", JSON_STRING, FRAME_NAME, false},
    {FRAME, "file", JSON_STRING, FRAME_FILE, false},
    {FRAME, "line", JSON_INTEGER, FRAME_LINE, false},
    {JSON_TOP, "profiles", JSON_ARRAY, PROFILES, false},
    {PROFILES, NULL, JSON_OBJECT, PROFILE, false},
    {PROFILE, "type", JSON_STRING, TYPE, false},
    {PROFILE, "name", JSON_STRING, NAME, false},
    {PROFILE, "unit", JSON_STRING, UNIT, false},
    {PROFILE, "startValue", JSON_REAL, START, true},
    {PROFILE, "samples", JSON_ARRAY, SAMPLES, true},
    {SAMPLES, NULL, JSON_ARRAY, SAMPLE, false},
    {PROFILE, "weights", JSON_ARRAY, WEIGHTS, true},
    {WEIGHTS, NULL, JSON_REAL, WEIGHT, false},
    {PROFILE, "events", JSON_ARRAY, EVENTS, true},
    {EVENTS, NULL, JSON_OBJECT, EVENT, false},
    {0},
};

static void read_in_frame(struct speedscope_tables *tables, const struct json_value *value)
{
    struct profile *profile = tables->collector->profile;
    struct speedscope_frame *frame = &tables->frames.items[tables->frames.count - 1];
    if (value->field == FRAME_NAME)
        frame->name = profile_text(profile, value->text);
    else if (value->field == FRAME_FILE)
        frame->file = value->text.size ? profile_text(profile, value->text) : NULL;
    else
        frame->line = json_positive(value->integer);
}

static enum speedscope_type type_named(struct span name)
{
    if (span_is(name, "sampled"))
        return SPEEDSCOPE_SAMPLED;
    return span_is(name, "evented") ? SPEEDSCOPE_EVENTED : SPEEDSCOPE_UNTYPED;
}

static void read_in_profile(struct speedscope_tables *tables, const struct json_value *value)
{
    struct speedscope_profile *profile = &tables->profiles.items[tables->profiles.count - 1];
    if (value->field == TYPE)
        profile->type = type_named(value->text);
    else if (value->field == NAME)
        profile->name = profile_text(tables->collector->profile, value->text);
    else if (value->field == UNIT && !span_is(value->text, "none"))
        profile->unit = unit_parse(value->text);
    else if (value->field == START)
        profile->start = value->real;
    profile->samples += value->field == SAMPLE;
    profile->events += value->field == EVENT;
}

static bool read_value(void *context, const struct json_value *value, struct error *err)
{
    struct speedscope_tables *tables = context;
    switch (value->field) {
    case EXPORTER:
        tables->exporter = exporter_named(value->text);
        collector_set_fact(tables->collector, FACT_RECORDER,
                           tables->exporter == EXPORTER_FLAMEFOLD ? span_of("") : value->text);
        break;
    case FRAME:
        ARRAY_PUSH(tables->frames, (struct speedscope_frame){0});
        break;
    case FRAME_NAME:
    case FRAME_FILE:
    case FRAME_LINE:
        read_in_frame(tables, value);
        break;
    case PROFILE:
        ARRAY_PUSH(tables->profiles, (struct speedscope_profile){
                                         .name = profile_copy_text(tables->collector->profile, ""),
                                         .unit = {UNIT_UNKNOWN, 1},
                                         .first_weight = tables->weights.count});
        break;
    case WEIGHT:
        ARRAY_PUSH(tables->weights, value->real);
        return value->real >= 0 || fail(err, "a weight is negative");
    default:
        if (tables->profiles.count)
            read_in_profile(tables, value);
    }
    return true;
}

static bool check_profile(const struct speedscope_tables *tables, struct error *err)
{
    const struct speedscope_profile *profile = &tables->profiles.items[tables->profiles.count - 1];
    size_t weights = tables->weights.count - profile->first_weight;
    if (profile->type == SPEEDSCOPE_UNTYPED)
        return fail(err, "a profile's type is neither 'sampled' nor 'evented'");
    if (profile->type == SPEEDSCOPE_SAMPLED ? profile->events : profile->samples)
        return fail(err, "a profile has the %s of the other type",
                    profile->type == SPEEDSCOPE_SAMPLED ? "events" : "samples");
    return weights == profile->samples ||
           fail(err, "a profile has %zu weights for %zu samples", weights, profile->samples);
}

static bool check_closed(void *context, int field, struct error *err)
{
    const struct speedscope_tables *tables = context;
    if (field == FRAME && !tables->frames.items[tables->frames.count - 1].name)
        return fail(err, "a frame has no 'name'");
    if (field == JSON_TOP && !tables->profiles.count)
        return fail(err, "it has no 'profiles'");
    return field != PROFILE || check_profile(tables, err);
}

bool speedscope_tables_probe(struct span head)
{
    return json_stream_probe(head, RULES);
}

bool speedscope_tables_read(struct speedscope_tables *tables, const struct reading *reading,
                            struct error *err)
{
    tables->collector = reading->collector;
    return json_stream_read(reading, RULES, (struct json_handlers){read_value, check_closed},
                            tables, err);
}

void speedscope_tables_free(struct speedscope_tables *tables)
{
    free(tables->frames.items);
    free(tables->profiles.items);
    free(tables->weights.items);
}
