/* Which event a result is about. Different events are never added up; the one exception is a
 * hybrid CPU, which records a single event once for each kind of core. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_EVENT_CHOICE_H
#define FLAMEFOLD_AGGREGATE_VIEW_EVENT_CHOICE_H

#include "aggregate/base/buffer.h"
#include "aggregate/model/event_name.h"

struct event_choice {
    const char *name; /* NULL if the profile has no events. */
    enum unit unit;
    unsigned decimals; /* As in struct event. */
    bool *chosen;      /* By index in the profile's events. */
    struct tally total;
    struct buffer common_name; /* Holds `name`, where several events were chosen. */
};

/* Chooses by exact name, else by name without modifiers, or with `wanted` NULL the first event
 * that has samples; but on-cpu or page-alloc where only scheduler or page events were recorded.
 * Fails if no event matches, or several different ones do. */
bool event_choose(const struct profile *profile, const char *wanted, struct event_choice *choice,
                  struct error *err);

void event_choice_free(struct event_choice *choice);

#endif
