/* Where the samples of one input go if they may be scheduler or page events, whatever its format.
 */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_TRACER_H
#define FLAMEFOLD_AGGREGATE_COLLECT_TRACER_H

#include "aggregate/collect/pages.h"
#include "aggregate/collect/scheduler.h"

struct tracer {
    struct scheduler scheduler;
    struct pages pages;
};

static inline struct tracer tracer_for(struct collector *collector)
{
    return (struct tracer){.scheduler.intervals.collector = collector,
                           .pages.collector = collector};
}

/* Whether it must be told of a sample, even of one that is not selected. */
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
    scheduler_finish(&tracer->scheduler);
    pages_finish(&tracer->pages);
}

#endif
