#include "aggregate/view/event_choice.h"

#include <stdlib.h>

#include "aggregate/base/suggestion.h"

enum { LONGEST_LIST = 1500 }; /* An error must have room for what follows it. */

static struct event_name name_of(const struct event *event)
{
    return event_name_parse(span_of(event->name));
}

/* Whether they are the same event, or one event on two kinds of core of a hybrid CPU. */
static bool count_together(const struct event *first, const struct event *second)
{
    struct event_name a = name_of(first), b = name_of(second);
    return first == second || (a.has_core_kind && b.has_core_kind && span_equal(a.base, b.base) &&
                               span_equal(a.modifiers, b.modifiers));
}

static bool matches_loosely(const struct event *event, const char *wanted)
{
    struct event_name name = name_of(event), asked = event_name_parse(span_of(wanted));
    return !asked.has_core_kind && span_equal(name.base, asked.base) &&
           (!asked.modifiers.size || event_modifiers_agree(name.modifiers, asked.modifiers));
}

static bool fail_listing_events(const struct profile *profile, const char *problem,
                                const char *wanted, struct error *err)
{
    struct suggestion suggestion = {.typed = span_of(wanted)};
    struct buffer list = {0};
    struct registry base_names = {0};
    size_t left_out = 0;
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        if (list.size < LONGEST_LIST)
            buffer_printf(&list, "%s%s", i ? ", " : "", event->name);
        else
            left_out++;
        suggestion_consider(&suggestion, event->name);
        suggestion_consider(&suggestion,
                            registry_text(&base_names, event_base_name(span_of(event->name))));
    }
    if (left_out)
        buffer_printf(&list, " and %zu more", left_out);
    error_set(err, "%s '%s'; the input has %s%s", problem, wanted,
              list.size ? buffer_text(&list) : "no events",
              suggestion.distance ? suggestion_phrase(&suggestion, "") : "");
    buffer_free(&list);
    registry_free(&base_names);
    return false;
}

static const struct event *exact_event(const struct profile *profile, const char *wanted)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        if (strcmp(event->name, wanted) == 0)
            return event;
    }
    return NULL;
}

static bool is_kernel_trace(const char *name)
{
    static const char *const prefixes[] = {"sched:", "sched_", "kmem:", "kmem_", "mm_page_", NULL};
    struct span base = event_base_name(span_of(name));
    return span_starts_any(base, prefixes) || span_is(base, "context-switches") ||
           span_is(base, "cs");
}

static const struct event *default_event(const struct profile *profile)
{
    static const char *const derived[] = {ON_CPU, PAGE_ALLOC, OFF_CPU, PAGE_FREE, PAGE_LIVE};
    const struct event *first = NULL;
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        if (tally_is_empty(event->total) || event_is_derived(event->name))
            continue;
        first = first ? first : event;
        if (!is_kernel_trace(event->name))
            return first;
    }
    for (size_t i = 0; i < COUNT_OF(derived); i++) {
        const struct event *event = exact_event(profile, derived[i]);
        if (event && !tally_is_empty(event->total))
            return event;
    }
    if (!first && profile->events.count)
        return profile->events.items[0];
    return first;
}

static bool find_loosely(const struct profile *profile, const char *wanted,
                         const struct event **found, struct error *err)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        if (!matches_loosely(event, wanted))
            continue;
        if (*found && !count_together(*found, event))
            return fail_listing_events(profile, "several events match", wanted, err);
        *found = event;
    }
    return *found || fail_listing_events(profile, "there is no event", wanted, err);
}

static const char *name_without_core_kind(const struct event *event, struct buffer *out)
{
    struct event_name name = name_of(event);
    out->size = 0;
    buffer_printf(out, "%.*s%s%.*s", SPAN_QUOTED(name.base), name.modifiers.size ? ":" : "",
                  SPAN_QUOTED(name.modifiers));
    return buffer_text(out);
}

bool event_choose(const struct profile *profile, const char *wanted, struct event_choice *choice,
                  struct error *err)
{
    *choice = (struct event_choice){0};
    const struct event *exact = wanted ? exact_event(profile, wanted) : NULL;
    const struct event *found = wanted ? exact : default_event(profile);
    if (wanted && !exact && !find_loosely(profile, wanted, &found, err))
        return false;
    choice->chosen = alloc_zeroed(profile->events.count, sizeof *choice->chosen);
    if (!found)
        return true;

    choice->name = found->name;
    choice->unit = found->unit;
    choice->decimals = found->decimals;
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        choice->chosen[i] = exact ? event == exact : count_together(found, event);
        if (choice->chosen[i])
            tally_add(&choice->total, event->total);
        if (choice->chosen[i] && event != found)
            choice->name = name_without_core_kind(found, &choice->common_name);
    }
    return true;
}

void event_choice_free(struct event_choice *choice)
{
    free(choice->chosen);
    buffer_free(&choice->common_name);
    *choice = (struct event_choice){0};
}
