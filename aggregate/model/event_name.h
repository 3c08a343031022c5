/* What perf's spelling of an event says, as in "cycles:ppp" and "cpu_core/cycles/u". */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_EVENT_NAME_H
#define FLAMEFOLD_AGGREGATE_MODEL_EVENT_NAME_H

#include "aggregate/model/profile.h"

/* What `perf record --off-cpu` calls its event. */
#define PERF_OFF_CPU "offcpu-time"

/* The spans are parts of the name. */
struct event_name {
    struct span base, modifiers;
    bool has_core_kind; /* As in cpu_core/cycles/ and cpu_atom/cycles/. */
};

struct event_name event_name_parse(struct span text);

/* Whether two sets of modifiers agree on "user" and "kernel". No other changes what is counted. */
bool event_modifiers_agree(struct span a, struct span b);

/* Whether two recordings' events count the same thing, whatever their precision or kind of core. */
bool event_names_agree(const char *first, const char *second);

/* "cycles" for "cycles:ppp", "cpu_core/cycles/P" and "cycles/freq=99/"; a part of `name`. */
struct span event_base_name(struct span name);

/* The unit of an event's periods, going by its name. */
enum unit event_unit(struct span name);

#endif
