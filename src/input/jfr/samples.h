/* The samples among a JFR file's events. To begin, set `collector` and leave the rest zero. */
#ifndef FLAMEFOLD_INPUT_JFR_SAMPLES_H
#define FLAMEFOLD_INPUT_JFR_SAMPLES_H

#include "aggregate/collect/collector.h"
#include "src/input/jfr/settings.h"

/* What lasts from one chunk to the next. */
struct jfr_samples {
    struct collector *collector;
    struct jfr_settings settings;
    int32_t pid; /* 0 if it is not known. */
    uint64_t undeclared, unread, without_stack, truncated, lost_samples, lost_bytes;
    uint64_t in_java, in_native; /* Samples of running threads, and of those in native methods. */
    const char *first_unread;    /* The name of its type. */
};

/* Adds those of an open chunk. The collector must know when the recording began. */
bool jfr_samples_read(struct jfr_samples *samples, const struct jfr_chunk *chunk,
                      struct error *err);

/* Tells of all that was left out or lost. */
void jfr_samples_report(const struct jfr_samples *samples);

#endif
