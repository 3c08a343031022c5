#include "src/input/time_order.h"

#include <stdlib.h>

static size_t run_end(const struct timed *items, size_t start, size_t count)
{
    size_t end = start + (start < count);
    while (end < count && items[end - 1].time <= items[end].time)
        end++;
    return end;
}

static void merge(const struct timed *items, size_t left, size_t middle, size_t end,
                  struct timed *out)
{
    for (size_t at = left, right = middle; at < end; at++)
        if (right == end || (left < middle && items[left].time <= items[right].time))
            out[at] = items[left++];
        else
            out[at] = items[right++];
}

void time_queue_sort(struct time_queue *queue)
{
    size_t count = queue->count;
    struct timed *spare = NULL;
    while (run_end(queue->items, 0, count) < count) {
        struct timed *merged = spare ? spare : alloc_resize(NULL, queue->capacity, sizeof *spare);
        for (size_t start = 0, end; start < count; start = end) {
            size_t middle = run_end(queue->items, start, count);
            end = run_end(queue->items, middle, count);
            merge(queue->items, start, middle, end, merged);
        }
        spare = queue->items;
        queue->items = merged;
    }
    free(spare);
}

struct pass {
    struct cursor rest;
    uint64_t time;
    size_t released;
};

static struct pass begin_pass(const struct sequence *sequence)
{
    return (struct pass){.rest = cursor_little_endian(sequence->bytes)};
}

static bool step(const struct sequence *sequence, struct pass *pass, struct timed *record)
{
    reading_release(sequence->file, pass->rest.rest.at, &pass->released);
    if (!sequence->next(sequence->context, &pass->rest, record))
        return false;
    if (record->time == NO_TIME)
        record->time = pass->time;
    pass->time = record->time;
    return true;
}

static bool is_sorted(const struct sequence *sequence)
{
    struct pass pass = begin_pass(sequence);
    struct timed record;
    for (uint64_t last = 0; step(sequence, &pass, &record); last = record.time)
        if (record.time < last)
            return false;
    return true;
}

bool sequence_replay(const struct sequence *sequence, struct error *err)
{
    bool sorted = is_sorted(sequence), ok = true;
    struct time_queue index = {0};
    struct pass pass = begin_pass(sequence);
    struct timed record;
    while (ok && step(sequence, &pass, &record)) {
        if (sorted)
            ok = sequence->apply(sequence->context, &record, err);
        else
            ARRAY_PUSH(index, record);
    }
    time_queue_sort(&index);
    size_t released = 0;
    for (size_t i = 0; ok && i < index.count; i++) {
        ok = sequence->apply(sequence->context, &index.items[i], err);
        reading_release(sequence->file, index.items[i].bytes, &released);
    }
    free(index.items);
    return ok;
}
