/* What a scheduler or page event says, whatever the format that it came in. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_TRACE_H
#define FLAMEFOLD_AGGREGATE_COLLECT_TRACE_H

#include "aggregate/collect/collector.h"

struct task {
    int32_t pid, tid;     /* Either may be NO_ID. The idle task's tid is 0. */
    const char *tid_text; /* In place of the tid, in traces where that is not a number. */
    const char *name, *process;
};

#define NO_TASK ((struct task){.pid = NO_ID, .tid = NO_ID})

/* Why a thread left the CPU. */
enum wait {
    WAIT_UNKNOWN,
    WAIT_BLOCKED,
    WAIT_SLEEPING,
    WAIT_UNINTERRUPTIBLE,
    WAIT_PREEMPTED,
    WAIT_EXITED
};

/* From the prev_state of sched_switch, as a number or as the kernel prints it. */
enum wait wait_of_state(uint64_t state);
enum wait wait_of_letters(struct span letters);

enum trace_kind {
    TRACE_NONE,
    TRACE_SWITCH,
    TRACE_SWITCH_STACK, /* A context-switches sample: the stack for the next switch record. */
    TRACE_PAGE_ALLOC,
    TRACE_PAGE_FREE,
};

/* By the name of an event. */
enum trace_kind trace_kind_of(struct span name);

/* Returns `*event`, after adding it to the profile if it is still NULL. */
static inline struct event *derived_event(const struct collector *collector, struct event **event,
                                          const char *name, enum unit unit)
{
    if (!*event)
        *event = profile_event(collector->profile, profile_text(collector->profile, span_of(name)),
                               unit);
    return *event;
}

enum { USUAL_PAGE_SIZE = 4096 };

/* All zeros for an ordinary sample. */
struct trace_fields {
    enum trace_kind kind;
    bool decoded; /* If false, only the kind is known. */
    union {
        struct {
            struct task previous, next;
            enum wait wait;
        };
        struct {
            uint64_t order, pfn, page_size;
            bool has_pfn;
        };
    };
};

struct frame_span {
    const location_id *frames; /* Leaf first. */
    size_t depth;
};

#endif
