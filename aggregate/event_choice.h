/* Which event a result is about. Different events are never added up; the one exception is a
 * hybrid CPU, which records a single event once for each kind of core. */
#ifndef FLAMEFOLD_AGGREGATE_EVENT_CHOICE_H
#define FLAMEFOLD_AGGREGATE_EVENT_CHOICE_H

#include "aggregate/profile.h"

struct event_choice {
    const char *name; /* NULL if the profile has no events. */
    enum unit unit;
    unsigned decimals; /* As in struct event. */
    bool *chosen;      /* By index in the profile's events. */
    struct tally total;
};

/* Chooses by exact name, else by name without modifiers, or with `wanted` NULL the first event
 * that has samples; but on-cpu or page-alloc where only scheduler or page events were recorded.
 * Fails if no event matches, or several different ones do. */
bool event_choose(struct profile *profile, const char *wanted, struct event_choice *choice,
                  struct error *err);

/* Adds a note that lists the events with samples that were not chosen, if there are any. */
void event_note_others(struct profile *profile, const struct event_choice *choice);

void event_choice_free(struct event_choice *choice);

/* Whether two recordings' events count the same thing, whatever their precision or kind of core. */
bool event_names_agree(const char *first, const char *second);

/* "cycles" for "cycles:ppp", "cpu_core/cycles/P" and "cycles/freq=99/"; a part of `name`. */
struct span event_base_name(struct span name);

/* The unit of an event's periods, going by its name. */
enum unit event_unit(struct span name);

#endif
