/* From the name and fields of one trace event to a record. perf_mmap, perf_mmap2, perf_comm and
 * perf_fork describe processes; every other event is a sample of the event with its name. */
#ifndef FLAMEFOLD_INPUT_XML_TRACE_EVENT_H
#define FLAMEFOLD_INPUT_XML_TRACE_EVENT_H

#include "src/input/record_log.h"

enum trace_field {
    FIELD_PID,
    FIELD_TID,
    FIELD_PARENT_PID,
    FIELD_PARENT_TID,
    FIELD_CPU,
    FIELD_IP,
    FIELD_PERIOD,
    FIELD_START,
    FIELD_LENGTH,
    FIELD_OFFSET,
    FIELD_EXEC,
    FIELD_PREVIOUS_TID,
    FIELD_NEXT_TID,
    FIELD_STATE,
    FIELD_ORDER,
    FIELD_PFN,
    FIELD_FIRST_TEXT,
    FIELD_FILENAME = FIELD_FIRST_TEXT,
    FIELD_COMM,
    FIELD_NEXT_COMM,
    /* What stands for a number in some traces. */
    FIELD_TID_TEXT,
    FIELD_NEXT_TID_TEXT,
    FIELD_STATE_LETTERS,
    FIELD_BUILD_ID,
    FIELD_CHAIN,
    FIELD_COUNT,
};

/* To begin, set `profile` and `log` and leave the rest zero. */
struct trace_event {
    struct profile *profile;
    struct record_log *log;

    const char *name;
    bool is_sample;
    enum trace_kind kind;
    uint64_t time;
    uint32_t seen; /* A bit for each field. */
    uint64_t numbers[FIELD_FIRST_TEXT];
    const char *texts[FIELD_COUNT - FIELD_FIRST_TEXT];
    ARRAY(uint64_t) chain;
};

/* A span whose `at` is NULL is a missing attribute. Errors give the cause, not the place. */
bool trace_event_begin(struct trace_event *event, struct span name, struct span timestamp,
                       struct error *err);
bool trace_event_add_field(struct trace_event *event, struct span name, struct span value,
                           struct error *err);
bool trace_event_end(struct trace_event *event, struct error *err);
void trace_event_free(struct trace_event *event);

#endif
