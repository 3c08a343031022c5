/* Passes the samples of scheduler and page events to scheduler.c and pages.c. Every reader that
 * may meet such events has one tracer for its input. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_TRACER_H
#define FLAMEFOLD_AGGREGATE_COLLECT_TRACER_H

#include "aggregate/collect/pages.h"
#include "aggregate/collect/scheduler.h"

struct tracer {
    struct scheduler scheduler;
    struct pages pages;
    struct deferred_samples deferred;
};

/* The tracer must not move afterwards. */
static inline void tracer_init(struct tracer *tracer, struct collector *collector)
{
    *tracer = (struct tracer){
        .scheduler.intervals = {.collector = collector, .deferred = &tracer->deferred},
        .pages = {.collector = collector, .deferred = &tracer->deferred}};
}

/* Whether tracer_sample() needs this sample, even if --time or --cpu leaves it out. */
static inline bool tracer_wants(const struct tracer *tracer, const struct trace_fields *fields)
{
    return fields->kind != TRACE_NONE || tracer->scheduler.woken_by_samples;
}

static inline void tracer_sample(struct tracer *tracer, const struct sample_origin *origin,
                                 const struct trace_fields *fields, struct frame_span stack,
                                 bool selected)
{
    if (fields->kind == TRACE_PAGE_ALLOC || fields->kind == TRACE_PAGE_FREE)
        pages_sample(&tracer->pages, origin, fields, stack, selected);
    else
        scheduler_sample(&tracer->scheduler, origin, fields, stack);
}

static inline void tracer_finish(struct tracer *tracer)
{
    deferred_finish(&tracer->deferred);
    scheduler_finish(&tracer->scheduler);
    pages_finish(&tracer->pages);
}

#endif
