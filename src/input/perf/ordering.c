#include "src/input/perf/ordering.h"

#include <inttypes.h>
#include <stdlib.h>

/* A tag is the part, doubled, plus this if the bytes are our own copy. */
enum { TAG_COPIED = 1 };

static bool apply(struct ordering *ordering, const struct perf_record *record, uint32_t part,
                  struct error *err)
{
    if (perf_decode(ordering->events, record, err))
        return true;
    error_prefix(err, "record %s byte %" PRIu64,
                 record->transient ? "packed into the one at" : "at", record->offset);
    return part ? fail_within(err, "data.%" PRIu32, part - 1) : false;
}

bool ordering_add(struct ordering *ordering, const struct perf_record *record, uint32_t part,
                  struct error *err)
{
    /* If only samples have times, holding them back would let later mappings overtake them. */
    bool all_timed =
        ordering->events->attrs.count && ordering->events->attrs.items[0].sample_id_all;
    uint64_t time = all_timed ? perf_record_time(ordering->events, record) : NO_TIME;
    if (time == 0 || time == NO_TIME)
        return apply(ordering, record, part, err);

    struct timed entry = {time, record->whole.at, (uint32_t)record->whole.size, part * 2,
                          record->offset};
    if (record->transient) {
        entry.bytes = alloc_copy(entry.bytes, entry.size);
        entry.tag |= TAG_COPIED;
    }
    ARRAY_PUSH(ordering->queue, entry);
    ordering->late += time < ordering->applied_until &&
                      (record->type == PERF_MMAP || record->type == PERF_MMAP2 ||
                       record->type == PERF_COMM || record->type == PERF_FORK);
    if (time > ordering->newest)
        ordering->newest = time;
    return true;
}

static void discard(const struct timed *entry)
{
    if (entry->tag & TAG_COPIED)
        free((void *)entry->bytes);
}

static bool apply_until(struct ordering *ordering, uint64_t limit, struct error *err)
{
    struct time_queue *queue = &ordering->queue;
    time_queue_sort(queue);
    size_t done = 0;
    bool ok = true;
    for (; ok && done < queue->count && queue->items[done].time <= limit; done++) {
        const struct timed *entry = &queue->items[done];
        struct perf_record record =
            perf_record_of((struct span){entry->bytes, entry->size}, ordering->swapped);
        record.offset = entry->offset;
        record.transient = entry->tag & TAG_COPIED;
        ok = apply(ordering, &record, entry->tag / 2, err);
        ordering->applied_until = entry->time;
        discard(entry);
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
    return apply_until(ordering, limit, err);
}

bool ordering_flush(struct ordering *ordering, struct error *err)
{
    return apply_until(ordering, UINT64_MAX, err);
}

void ordering_free(struct ordering *ordering)
{
    for (size_t i = 0; i < ordering->queue.count; i++)
        discard(&ordering->queue.items[i]);
    free(ordering->queue.items);
}
