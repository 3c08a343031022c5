/* Follows the kernel's page allocator, and makes page-alloc, page-free and page-live. Calls must
 * come in time order. To begin, set the first two fields and leave the rest zero. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_PAGES_H
#define FLAMEFOLD_AGGREGATE_COLLECT_PAGES_H

#include "aggregate/collect/deferred.h"

struct pages {
    struct collector *collector;
    struct deferred_samples *deferred;
    struct event *allocated, *freed, *live; /* Made when first needed. */
    /* Who holds each page, since a large allocation may be freed a page at a time. */
    struct flat_table block_numbers; /* From a pfn's block to its index, plus 1. */
    ARRAY(struct page_block) blocks;
    uint32_t tickets;
    uint64_t page_size;
    int64_t net;
    uint64_t unmatched, impossible, failed, undecoded, untracked;
};

/* `selected` tells whether --time and --cpu keep the sample. */
void pages_sample(struct pages *pages, const struct sample_origin *origin,
                  const struct trace_fields *fields, struct frame_span stack, bool selected);

/* Adds the pages that are still held, reports, and frees all. */
void pages_finish(struct pages *pages);

#endif
