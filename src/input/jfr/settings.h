/* What JFR's execution samples stand for. They do not say so themselves, but the recorder's
 * settings are events in each chunk. All zeros is a recording that gives none. */
#ifndef FLAMEFOLD_INPUT_JFR_SETTINGS_H
#define FLAMEFOLD_INPUT_JFR_SETTINGS_H

#include "aggregate/model/profile.h"
#include "src/input/jfr/value.h"

struct jfr_settings {
    uint64_t period_ns; /* The JDK's. The rest is async-profiler's. */
    const char *event;
    uint64_t interval, wall_interval; /* 0 asks for the default. */
    bool has_interval, has_wall;      /* The latter: it samples the wall clock besides `event`. */
};

/* The event that samples belong to, and what each of them weighs. */
struct jfr_sampling {
    const char *name;
    enum unit unit;
    uint64_t period;
};

/* Takes in one jdk.ActiveSetting. */
void jfr_settings_apply(struct jfr_settings *settings, struct jfr_value setting,
                        struct profile *profile, struct buffer *scratch);

/* Of the main sampler, and of the wall clock's. */
struct jfr_sampling jfr_settings_execution(const struct jfr_settings *settings);
struct jfr_sampling jfr_settings_wall(const struct jfr_settings *settings);

#endif
