#include "src/input/jfr/settings.h"

/* async-profiler's defaults. */
enum { CPU_INTERVAL_NS = 10000000, WALL_INTERVAL_NS = 50000000 };

/* As in "20 ms". 0 for anything else, such as "everyChunk". */
static uint64_t parse_period(struct span text)
{
    uint64_t number;
    if (!span_take_number(&text, 10, &number))
        return 0;
    struct scaled_unit unit = unit_parse(span_trim(text));
    return unit.unit == UNIT_NANOSECONDS ? unit_convert(number, unit.factor) : 0;
}

void jfr_settings_apply(struct jfr_settings *settings, struct jfr_value setting,
                        struct profile *profile, struct buffer *scratch)
{
    const struct jfr_type *subject =
        jfr_types_find(&setting.chunk->types, jfr_get_integer(setting, "id"));
    bool is_of_samples = subject && strcmp(subject->name, "jdk.ExecutionSample") == 0;
    if (!is_of_samples && !(subject && strcmp(subject->name, "jdk.ActiveRecording") == 0))
        return;
    const char *name = profile_text(profile, jfr_text(jfr_get(setting, "name"), scratch));
    struct span value = jfr_text(jfr_get(setting, "value"), scratch);
    if (is_of_samples && strcmp(name, "period") == 0)
        settings->period_ns = parse_period(value);
    else if (strcmp(name, "event") == 0)
        settings->event = value.size ? profile_text(profile, value) : NULL;
    else if (strcmp(name, "interval") == 0)
        settings->has_interval = span_to_decimal(value, &settings->interval);
    else if (strcmp(name, "wall") == 0)
        settings->has_wall = span_to_decimal(value, &settings->wall_interval);
}

/* Where the period is not known, samples can only be counted. */
static struct jfr_sampling sampling_of(const char *name, enum unit unit, uint64_t period)
{
    return period ? (struct jfr_sampling){name, unit, period}
                  : (struct jfr_sampling){name, UNIT_SAMPLES, 1};
}

static bool event_is(const struct jfr_settings *settings, const char *name)
{
    return settings->event && strcmp(settings->event, name) == 0;
}

struct jfr_sampling jfr_settings_wall(const struct jfr_settings *settings)
{
    uint64_t interval = settings->has_wall ? settings->wall_interval : settings->interval;
    bool is_known = settings->has_wall || (event_is(settings, "wall") && settings->has_interval);
    interval = interval ? interval : WALL_INTERVAL_NS;
    return sampling_of("wall", UNIT_NANOSECONDS, is_known ? interval : 0);
}

struct jfr_sampling jfr_settings_execution(const struct jfr_settings *settings)
{
    if (!settings->event)
        return sampling_of("cpu", UNIT_NANOSECONDS, settings->period_ns);
    if (event_is(settings, "wall"))
        return jfr_settings_wall(settings);
    if (!event_is(settings, "cpu") && !event_is(settings, "cpu-clock") &&
        !event_is(settings, "itimer") && !event_is(settings, "ctimer"))
        return sampling_of(settings->event, UNIT_EVENTS, settings->interval);
    uint64_t interval = settings->interval ? settings->interval : CPU_INTERVAL_NS;
    return sampling_of("cpu", UNIT_NANOSECONDS, settings->has_interval ? interval : 0);
}
