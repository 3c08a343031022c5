/* The events of a recording, as perf's attrs describe them, and the rules that turn a sample of
 * one into weights. perf.data, quipper and simpleperf's dump all share these. */
#ifndef FLAMEFOLD_INPUT_PERF_EVENTS_H
#define FLAMEFOLD_INPUT_PERF_EVENTS_H

#include "src/input/perf/abi.h"
#include "src/input/perf/tracepoints.h"
#include "src/input/reading.h"
#include "src/input/switch_survey.h"

struct perf_attr {
    uint32_t type;
    uint64_t config, period, sample_type, read_format, branch_sample_type, user_registers;
    uint32_t max_stack;
    bool by_frequency, inherit, sample_id_all, exclude_user, exclude_kernel;
    const char *name;    /* Interned; NULL if the recording gives none. */
    struct event *event; /* This and the rest are set by perf_events_event(). */
    enum trace_kind trace_kind;
    bool is_off_cpu;
};

/* The running total of one event, as read in a sample. */
struct counter {
    uint64_t id, value;
};

/* What a sample has besides the fields of a record. */
struct sample_parts {
    ARRAY(uint64_t) chain;
    ARRAY(struct counter) counters;
    ARRAY(uint64_t) branches; /* Where each branch was taken from, newest first. */
    struct span raw;
};

void sample_parts_free(struct sample_parts *parts);

/* To begin, set `reading` and leave the rest zero. */
struct perf_events {
    struct reading *reading;
    bool simpleperf, has_build_ids;
    bool swapped; /* The byte order of raw data is not this machine's. */
    ARRAY(struct perf_attr) attrs;
    struct flat_table by_id; /* To an attr's index, plus 1. */
    size_t published;
    struct registry names_in_use, last_counts;
    struct tracepoints tracepoints;
    uint64_t unmatched, undecoded;

    struct sample_parts parts; /* Of the sample being decoded, which the reader fills in. */
    const struct unwound_stack *unwound; /* What a scout found for that sample, or NULL. */
};

/* Gives an id to the attr at `index`. */
void perf_events_add_id(struct perf_events *events, size_t index, uint64_t id);

void perf_events_add_build_id(struct perf_events *events, struct span path, enum cpu_mode mode,
                              struct build_id id);

/* The attr that a sample with this id belongs to, or NULL. Id 0 means the first. */
struct perf_attr *perf_events_find(struct perf_events *events, uint64_t id);

/* The same for an input that may describe no event at all, where one is assumed. NULL counts the
 * sample as skipped. */
struct perf_attr *perf_events_find_or_assume(struct perf_events *events, uint64_t id);

/* The type and config of a generic hardware event or a software one, by its name. */
bool perf_standard_event(struct span name, uint32_t *type, uint64_t *config);

/* The profile's event for an attr. Names must be known by the first call. */
struct event *perf_events_event(struct perf_events *events, struct perf_attr *attr);

/* The weight of a sample that carries no period. */
uint64_t perf_attr_fixed_weight(const struct perf_attr *attr);

/* How many addresses the kernel puts in a chain at most; 0 if there is no such limit. */
uint32_t perf_events_depth_limit(const struct perf_events *events, const struct perf_attr *attr);

/* Completes a sample from `parts`, applies it, and empties those.
 * With counters it becomes one sample for each event whose total rose. */
void perf_events_submit(struct perf_events *events, struct perf_attr *attr, struct record *sample);

/* Whether the samples of some event hold a copy of the stack. */
bool perf_events_copy_stacks(const struct perf_events *events);

/* Whether some event is sched_switch, with fields that can be decoded. */
bool perf_events_have_switches(const struct perf_events *events);

/* Like perf_events_submit(), but only shows the sample to the survey. */
void perf_events_survey(struct perf_events *events, const struct perf_attr *attr, int32_t tid,
                        struct switch_survey *survey);

/* Lists the events that had no samples, reports the samples that had no event, and frees all. */
void perf_events_finish(struct perf_events *events);

#endif
