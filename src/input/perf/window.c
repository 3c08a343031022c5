#include "src/input/perf/window.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/base/task.h"

/* An entry's tag is its part times TAG_PART, plus TAG_COPIED if its bytes are our own copy. */
enum { TAG_COPIED = 1, TAG_PART = 2 };

/* A window is some milliseconds of work, which is long beside the start of a thread. Its bytes stay
 * in memory until it is applied. */
enum { MOST_RECORDS = 4096, MOST_BYTES = 8 << 20, SLICE_RECORDS = 16 };

enum { PREFETCHED_RECORDS = 2 };

/* What one thread works on at a time. */
struct window_slice {
    struct scout *scout;
    struct sample_parts parts;
    const struct unwound_stack *stacks[SLICE_RECORDS];
};

struct timed window_entry(const struct perf_record *record, uint32_t part, uint64_t time)
{
    struct timed entry = {time, record->whole.at, (uint32_t)record->whole.size, part * TAG_PART,
                          record->offset};
    if (record->transient) {
        entry.bytes = alloc_copy(entry.bytes, entry.size);
        entry.tag |= TAG_COPIED;
    }
    return entry;
}

void window_discard(const struct timed *entry)
{
    if (entry->tag & TAG_COPIED)
        free((void *)entry->bytes);
}

static inline struct perf_record record_of(const struct window *window, const struct timed *entry)
{
    struct perf_record record =
        perf_record_of((struct span){entry->bytes, entry->size}, window->events->swapped);
    record.offset = entry->offset;
    record.transient = entry->tag & TAG_COPIED;
    return record;
}

/* The records have left the CPU's cache since they were queued. */
static void prefetch_after(const struct window *window, size_t index)
{
    const size_t cache_line = 64, longest_chain = 1088;
    if (index + PREFETCHED_RECORDS >= window->records.count)
        return;
    const struct timed *entry = &window->records.items[index + PREFETCHED_RECORDS];
    for (size_t at = 0; at < entry->size && at < longest_chain; at += cache_line)
        __builtin_prefetch(entry->bytes + at);
}

static void scout_slice(void *context, size_t index)
{
    struct window *window = context;
    struct window_slice *slice = &window->slices.items[index];
    size_t first = index * SLICE_RECORDS;
    for (size_t i = 0; i < SLICE_RECORDS && first + i < window->records.count; i++) {
        struct perf_record raw = record_of(window, &window->records.items[first + i]);
        struct record sample;
        slice->stacks[i] = perf_peek_at_sample(window->events, &raw, &slice->parts, &sample)
                               ? scout_unwind(slice->scout, &sample)
                               : NULL;
    }
}

/* Returns the number of slices that were scouted: all, or none. */
static size_t scout_window(struct window *window)
{
    struct symbolizer *symbolizer = window->events->reading->symbolizer;
    size_t slices = (window->records.count + SLICE_RECORDS - 1) / SLICE_RECORDS;
    if (window->threads < 2 || slices < 2 || !perf_events_copy_stacks(window->events))
        return 0;
    while (window->slices.count < slices)
        ARRAY_PUSH(window->slices, (struct window_slice){.scout = scout_new(symbolizer)});
    task_for_each(window->threads, slices, scout_slice, window);
    return slices;
}

static bool apply(struct window *window, const struct timed *entry, struct error *err)
{
    struct perf_record record = record_of(window, entry);
    if (perf_decode(window->events, &record, err))
        return true;
    error_prefix(err, "record %s byte %" PRIu64, record.transient ? "packed into the one at" : "at",
                 record.offset);
    uint32_t part = entry->tag / TAG_PART;
    return part ? fail_within(err, "data.%" PRIu32, part - 1) : false;
}

bool window_flush(struct window *window, struct error *err)
{
    size_t scouted = scout_window(window);
    bool ok = true;
    for (size_t i = 0; i < window->records.count; i++) {
        prefetch_after(window, i);
        if (scouted)
            window->events->unwound =
                window->slices.items[i / SLICE_RECORDS].stacks[i % SLICE_RECORDS];
        ok = ok && apply(window, &window->records.items[i], err);
        window_discard(&window->records.items[i]);
    }
    window->events->unwound = NULL;
    for (size_t i = 0; i < scouted; i++)
        scout_return(window->slices.items[i].scout);
    window->records.count = window->bytes = 0;
    return ok;
}

bool window_add(struct window *window, struct timed entry, struct error *err)
{
    ARRAY_PUSH(window->records, entry);
    window->bytes += entry.size;
    return (window->records.count < MOST_RECORDS && window->bytes < MOST_BYTES) ||
           window_flush(window, err);
}

void window_free(struct window *window)
{
    for (size_t i = 0; i < window->records.count; i++)
        window_discard(&window->records.items[i]);
    for (size_t i = 0; i < window->slices.count; i++) {
        scout_free(window->slices.items[i].scout);
        sample_parts_free(&window->slices.items[i].parts);
    }
    free(window->records.items);
    free(window->slices.items);
}
