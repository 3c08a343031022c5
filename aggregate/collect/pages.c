#include "aggregate/collect/pages.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    HIGHEST_ORDER = 18, /* A gigabyte of small pages; no kernel hands out more at once. */
    BLOCK_PAGES = 64,
    MOST_BLOCKS = 1 << 20,
};

/* Until an allocation's stack is whole, its pages are held by a ticket: this bit, which no node
 * has, and a serial number. */
#define TICKET ((node_id)1 << 31)

struct page_block {
    node_id holders[BLOCK_PAGES]; /* The page-live stack of each page, or TREE_TOP. */
};

static struct page_block *block_of(struct pages *pages, uint64_t pfn, bool adding)
{
    uint32_t number = flat_table_get(&pages->block_numbers, pfn / BLOCK_PAGES);
    if (!number && adding && pages->blocks.count < MOST_BLOCKS) {
        ARRAY_PUSH(pages->blocks, (struct page_block){{0}});
        number = (uint32_t)pages->blocks.count;
        flat_table_put(&pages->block_numbers, pfn / BLOCK_PAGES, number);
    }
    return number ? &pages->blocks.items[number - 1] : NULL;
}

/* Returns whether any of the pages had a holder before. */
static bool set_holder(struct pages *pages, const struct trace_fields *fields, node_id holder)
{
    bool was_held = false, lacks_room = false;
    struct page_block *block = NULL;
    for (uint64_t i = 0; i < (uint64_t)1 << fields->order; i++) {
        uint64_t pfn = fields->pfn + i;
        if (i == 0 || pfn % BLOCK_PAGES == 0)
            block = block_of(pages, pfn, holder != TREE_TOP);
        lacks_room |= holder && !block;
        if (block) {
            was_held |= block->holders[pfn % BLOCK_PAGES] != TREE_TOP;
            block->holders[pfn % BLOCK_PAGES] = holder;
        }
    }
    pages->untracked += lacks_room;
    return was_held;
}

static node_id holder_for(struct pages *pages, const struct sample_origin *origin,
                          struct frame_span stack)
{
    return collector_descend(pages->collector, collector_root(pages->collector, origin),
                             stack.frames, stack.depth);
}

/* Some of the pages may have been freed, or given out again, in the meantime. */
static void redeem_ticket(void *context, const struct held_sample *sample, struct frame_span stack)
{
    struct pages *pages = context;
    node_id holder = holder_for(pages, &sample->origin, stack);
    for (uint64_t i = 0; i < (uint64_t)1 << sample->pages.order; i++) {
        uint64_t pfn = sample->pages.pfn + i;
        struct page_block *block = block_of(pages, pfn, false);
        if (block && block->holders[pfn % BLOCK_PAGES] == sample->pages.ticket)
            block->holders[pfn % BLOCK_PAGES] = holder;
    }
}

static void hold_pages(struct pages *pages, struct sample_origin origin,
                       const struct trace_fields *fields, struct frame_span stack)
{
    origin.event = derived_event(pages->collector, &pages->live, PAGE_LIVE, UNIT_BYTES);
    if (!origin.deferral.cookie) {
        set_holder(pages, fields, holder_for(pages, &origin, stack));
        return;
    }
    struct held_sample sample = {.origin = origin,
                                 .deliver = redeem_ticket,
                                 .context = pages,
                                 .pages = {fields->pfn, fields->order, TICKET | ++pages->tickets}};
    set_holder(pages, fields, sample.pages.ticket);
    deferred_add(pages->deferred, &sample, stack);
}

/* An event that cannot be used is counted by its cause, if the options select it. */
static bool is_usable(struct pages *pages, const struct trace_fields *fields, bool selected)
{
    if (!fields->decoded)
        pages->undecoded += selected;
    else if (fields->order > HIGHEST_ORDER)
        pages->impossible += selected;
    else if (fields->has_pfn && fields->pfn == UINT64_MAX)
        pages->failed += selected;
    else
        return true;
    return false;
}

static void count_net(struct pages *pages, uint64_t time, int64_t change)
{
    struct activity *activity = &pages->collector->profile->activity;
    if (__builtin_add_overflow(pages->net, change, &pages->net))
        pages->collector->overflowed = true;
    if (pages->net > activity->peak_bytes)
        activity->peak_bytes = pages->net;
    if (time != NO_TIME)
        activity_plot_memory(activity, time - collector_window_start(pages->collector), pages->net);
}

void pages_sample(struct pages *pages, const struct sample_origin *origin,
                  const struct trace_fields *fields, struct frame_span stack, bool selected)
{
    struct collector *collector = pages->collector;
    bool allocates = fields->kind == TRACE_PAGE_ALLOC;
    if (!is_usable(pages, fields, selected) ||
        (origin->time != NO_TIME && origin->time >= collector_window_end(collector)))
        return;
    pages->page_size = fields->page_size;
    struct sample_origin sized = *origin;
    sized.tally = (struct tally){1, fields->page_size << fields->order};
    sized.event = allocates
                      ? derived_event(pages->collector, &pages->allocated, PAGE_ALLOC, UNIT_BYTES)
                      : derived_event(pages->collector, &pages->freed, PAGE_FREE, UNIT_BYTES);
    if (selected) {
        deferred_collect(pages->deferred, collector, &sized, stack, false);
        count_net(pages, origin->time,
                  allocates ? (int64_t)sized.tally.weight : -(int64_t)sized.tally.weight);
    }
    if (selected && allocates && fields->has_pfn) {
        hold_pages(pages, sized, fields, stack);
        return;
    }
    bool matches = fields->has_pfn ? set_holder(pages, fields, TREE_TOP) : pages->net >= 0;
    pages->unmatched += selected && !allocates && !matches;
}

static void report(const struct pages *pages)
{
    struct collector *collector = pages->collector;
    collector->input.skipped += pages->impossible + pages->undecoded;
    if (pages->impossible)
        collector_warn(collector, NO_QUOTE,
                       "skipped %" PRIu64 " page events with an impossible order",
                       pages->impossible);
    if (pages->undecoded)
        collector_warn(collector, NO_QUOTE,
                       "skipped %" PRIu64 " page events that do not give their order",
                       pages->undecoded);
    if (pages->untracked)
        collector_warn(collector, NO_QUOTE,
                       "page-live leaves out %" PRIu64
                       " allocations, as the pages are too many to follow",
                       pages->untracked);
    if (pages->live && !pages->freed)
        collector_note(collector, NO_QUOTE,
                       "no frees were recorded, so page-live is all that was allocated");
    if (pages->failed)
        collector_note(collector, NO_QUOTE,
                       "%" PRIu64 " page allocations failed, and count for nothing", pages->failed);
    if (pages->unmatched)
        collector_note(
            collector, NO_QUOTE,
            "frees that match no allocation, as of pages from before the recording: %" PRIu64,
            pages->unmatched);
}

void pages_finish(struct pages *pages)
{
    struct collector *collector = pages->collector;
    struct activity *activity = &collector->profile->activity;
    struct sample_origin page = {
        .event = pages->live, .time = NO_TIME, .tally = {1, pages->page_size}};
    for (size_t i = 0; i < pages->blocks.count; i++)
        for (size_t j = 0; j < BLOCK_PAGES; j++)
            if (pages->blocks.items[i].holders[j])
                collector_add_at(collector, &page, pages->blocks.items[i].holders[j]);
    if (activity->memory && !activity->memory_plot_ns) {
        uint64_t end = collector_window_end(collector), start = collector_window_start(collector);
        end = (collector->end_time < end ? collector->end_time : end) - start;
        activity_plot_memory(activity, end, pages->net);
        activity->memory_plot_ns = end ? end : 1;
    }
    report(pages);
    flat_table_free(&pages->block_numbers);
    free(pages->blocks.items);
}
