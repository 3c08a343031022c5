#include "src/input/perf/ordering.h"

#include <stdlib.h>

bool ordering_add(struct ordering *ordering, const struct perf_record *record, uint32_t part,
                  struct error *err)
{
    /* If only samples have times, holding them back would let later mappings overtake them. */
    struct perf_events *events = ordering->window.events;
    bool all_timed = events->attrs.count && events->attrs.items[0].sample_id_all;
    uint64_t time = all_timed ? perf_record_time(events, record) : NO_TIME;
    struct timed entry = window_entry(record, part, time);
    if (time == 0 || time == NO_TIME)
        return window_add(&ordering->window, entry, err);

    ARRAY_PUSH(ordering->queue, entry);
    ordering->late +=
        time < ordering->passed_until && (record->type == PERF_MMAP || record->type == PERF_MMAP2 ||
                                          record->type == PERF_COMM || record->type == PERF_FORK);
    if (time > ordering->newest)
        ordering->newest = time;
    return true;
}

static bool pass_until(struct ordering *ordering, uint64_t limit, struct error *err)
{
    struct time_queue *queue = &ordering->queue;
    time_queue_sort(queue);
    size_t done = 0;
    bool ok = true;
    for (; ok && done < queue->count && queue->items[done].time <= limit; done++) {
        ok = window_add(&ordering->window, queue->items[done], err);
        ordering->passed_until = queue->items[done].time;
    }
    queue->count -= done;
    if (done)
        memmove(queue->items, queue->items + done, queue->count * sizeof *queue->items);
    return ok;
}

bool ordering_end_round(struct ordering *ordering, struct error *err)
{
    /* A buffer read early in this round can get records older than those of one read late, so only
     * the round before is known to be whole. */
    uint64_t limit = ordering->safe_until;
    ordering->safe_until = ordering->newest;
    return pass_until(ordering, limit, err);
}

bool ordering_flush(struct ordering *ordering, struct error *err)
{
    return pass_until(ordering, UINT64_MAX, err) && window_flush(&ordering->window, err);
}

const struct timed *ordering_next(const struct ordering *ordering)
{
    if (ordering->window.records.count)
        return ordering->window.records.items;
    return ordering->queue.count ? ordering->queue.items : NULL;
}

void ordering_free(struct ordering *ordering)
{
    for (size_t i = 0; i < ordering->queue.count; i++)
        window_discard(&ordering->queue.items[i]);
    free(ordering->queue.items);
    window_free(&ordering->window);
}
