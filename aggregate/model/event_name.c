#include "aggregate/model/event_name.h"

static const char MODIFIERS[] = "ukhIGHpPSDWebR";

static bool is_core_pmu(struct span pmu)
{
    return span_starts(pmu, "cpu_") || span_starts(pmu, "armv") || span_starts(pmu, "apple_");
}

struct event_name event_name_parse(struct span text)
{
    struct event_name name = {.base = text};
    struct span before, after;
    if (span_split_last(text, "/", &before, &after) && span_has(before, "/")) {
        struct span pmu = span_split(&before, '/');
        name.has_core_kind = is_core_pmu(pmu);
        name.modifiers = after;
        span_take(&name.modifiers, ":");
        /* Either a PMU and its event, or an event and its settings. */
        if (name.has_core_kind || span_is(pmu, "cpu"))
            name.base = before;
        else if (span_has(before, "="))
            name.base = pmu;
    }
    if (span_split_last(name.base, ":", &before, &after) && span_only(after, MODIFIERS)) {
        name.base = before;
        name.modifiers = after;
    }
    return name;
}

struct span event_base_name(struct span name)
{
    return event_name_parse(name).base;
}

enum unit event_unit(struct span name)
{
    struct span base = event_base_name(name);
    static const char *const times[] = {"cpu-clock", "task-clock", PERF_OFF_CPU, NULL};
    return span_is_any(base, times) ? UNIT_NANOSECONDS : UNIT_EVENTS;
}

bool event_modifiers_agree(struct span a, struct span b)
{
    return span_has(a, "u") == span_has(b, "u") && span_has(a, "k") == span_has(b, "k");
}

/* With neither modifier an event counts both. */
static bool counts(struct span modifiers, const char *privilege)
{
    return span_has(modifiers, privilege) || event_modifiers_agree(modifiers, span_of(""));
}

bool event_names_agree(const char *first, const char *second)
{
    struct event_name a = event_name_parse(span_of(first)), b = event_name_parse(span_of(second));
    span_take(&a.base, span_is(a.base, "cpu-cycles") ? "cpu-" : "");
    span_take(&b.base, span_is(b.base, "cpu-cycles") ? "cpu-" : "");
    return span_equal(a.base, b.base) && counts(a.modifiers, "u") == counts(b.modifiers, "u") &&
           counts(a.modifiers, "k") == counts(b.modifiers, "k");
}
