#include "src/record/backlog.h"

#include <stdlib.h>

enum {
    CHUNK_BYTES = 1 << 20,
    CHUNKS_TO_READ = 96, /* The reader waits for this many, which a planned run stays below. */
    MOST_CHUNKS = 512,   /* If it falls this far behind, samples are dropped. */
};

/* An entry is its kind and its size, and then that many bytes. */
enum entry_kind { ENTRY_RECORD, ENTRY_RAW, ENTRY_ROUND };
enum { MOST_PARTS = 2 };

/* The spans of a record that must be copied with it. Returns how many there are. */
static size_t parts_of(struct record *record, struct span *parts[MOST_PARTS])
{
    switch (record->type) {
    case RECORD_SAMPLE:
        parts[0] = &record->sample.user.registers.rest;
        parts[1] = &record->sample.user.stack;
        return 2;
    case RECORD_MMAP:
        parts[0] = &record->mmap.path;
        return 1;
    case RECORD_COMM:
        parts[0] = &record->comm.name;
        return 1;
    case RECORD_HELD_FILE:
        parts[0] = &record->held.path;
        return 1;
    default:
        return 0;
    }
}

static void read_record(struct backlog *backlog, struct cursor entry)
{
    struct record record;
    struct span *parts[MOST_PARTS];
    cursor_copy(&entry, &record, sizeof record);
    for (size_t i = 0, count = parts_of(&record, parts); i < count; i++)
        *parts[i] = cursor_bytes(&entry, parts[i]->size);
    symbolizer_apply(backlog->events.reading->symbolizer, &record);
}

static bool read_chunk(struct backlog *backlog, struct cursor entries, struct error *err)
{
    bool ok = true;
    while (ok && entries.rest.size) {
        uint32_t kind = cursor_u32(&entries);
        struct cursor entry = cursor_take(&entries, cursor_u32(&entries));
        if (kind == ENTRY_RECORD) {
            ok = window_flush(&backlog->ordering.window, err);
            read_record(backlog, entry);
        } else if (kind == ENTRY_ROUND) {
            ok = ordering_end_round(&backlog->ordering, err);
        } else {
            struct perf_record raw = perf_record_of(entry.rest, false);
            raw.transient = true;
            ok = ordering_add(&backlog->ordering, &raw, 0, err);
        }
    }
    return ok;
}

static void *read_chunks(void *context)
{
    struct backlog *backlog = context;
    for (bool is_last = false; !is_last;) {
        pthread_mutex_lock(&backlog->lock);
        while (!backlog->is_closed && backlog->full.count < CHUNKS_TO_READ)
            pthread_cond_wait(&backlog->changed, &backlog->lock);
        struct chunk_list taken = backlog->full;
        backlog->full = (struct chunk_list){0};
        is_last = backlog->is_closed;
        pthread_mutex_unlock(&backlog->lock);
        /* Until the run is over, the other CPUs are left to it. */
        if (is_last)
            backlog->ordering.window.threads = backlog->events.reading->collector->options->jobs;
        for (size_t i = 0; i < taken.count; i++) {
            struct cursor entries = cursor_over(buffer_span(&taken.items[i]), false);
            backlog->has_failed =
                backlog->has_failed || !read_chunk(backlog, entries, &backlog->failure);
            buffer_free(&taken.items[i]);
        }
        free(taken.items);
    }
    return NULL;
}

void backlog_start(struct backlog *backlog, struct reading *reading)
{
    *backlog =
        (struct backlog){.events.reading = reading, .ordering.window.events = &backlog->events};
    reading_add_traits(reading,
                       RECORDING_LIVE | RECORDING_ON_MONOTONIC_CLOCK | RECORDING_OF_SOME_THREADS);
    pthread_mutex_init(&backlog->lock, NULL);
    pthread_cond_init(&backlog->changed, NULL);
    task_try(&backlog->reader, true, read_chunks, backlog);
}

static void hand_over(struct backlog *backlog, bool is_last)
{
    pthread_mutex_lock(&backlog->lock);
    ARRAY_PUSH(backlog->full, backlog->filling);
    backlog->is_overfull = backlog->full.count >= MOST_CHUNKS;
    backlog->is_closed = is_last;
    if (is_last || backlog->full.count >= CHUNKS_TO_READ)
        pthread_cond_signal(&backlog->changed);
    pthread_mutex_unlock(&backlog->lock);
    backlog->filling = (struct buffer){0};
}

static char *add_entry(struct backlog *backlog, enum entry_kind kind, size_t size)
{
    const uint32_t header[] = {kind, (uint32_t)size};
    if (backlog->filling.size + sizeof header + size >= CHUNK_BYTES)
        hand_over(backlog, false);
    if (!backlog->filling.bytes)
        backlog->filling = (struct buffer){alloc_resize(NULL, CHUNK_BYTES, 1), 0, CHUNK_BYTES};
    buffer_add(&backlog->filling, header, sizeof header);
    return buffer_extend(&backlog->filling, size);
}

static bool must_drop_sample(struct backlog *backlog)
{
    if (!backlog->is_overfull)
        return false;
    pthread_mutex_lock(&backlog->lock);
    backlog->is_overfull = backlog->full.count >= MOST_CHUNKS;
    pthread_mutex_unlock(&backlog->lock);
    backlog->dropped += backlog->is_overfull;
    return backlog->is_overfull;
}

void backlog_add(struct backlog *backlog, const struct record *record)
{
    if (record->type == RECORD_SAMPLE && must_drop_sample(backlog))
        return;
    struct record copy = *record;
    struct span *parts[MOST_PARTS];
    size_t count = parts_of(&copy, parts), size = sizeof copy;
    for (size_t i = 0; i < count; i++)
        size += parts[i]->size;
    char *out = mempcpy(add_entry(backlog, ENTRY_RECORD, size), &copy, sizeof copy);
    for (size_t i = 0; i < count; i++)
        out = parts[i]->size ? mempcpy(out, parts[i]->at, parts[i]->size) : out;
}

char *backlog_add_raw(struct backlog *backlog, size_t size, bool is_sample)
{
    return is_sample && must_drop_sample(backlog) ? NULL : add_entry(backlog, ENTRY_RAW, size);
}

void backlog_end_round(struct backlog *backlog)
{
    add_entry(backlog, ENTRY_ROUND, 0);
}

bool backlog_finish(struct backlog *backlog, struct error *err)
{
    hand_over(backlog, true);
    if (!backlog->reader.running)
        read_chunks(backlog);
    task_wait(&backlog->reader);
    if (backlog->has_failed)
        *err = backlog->failure;
    bool ok = !backlog->has_failed && ordering_flush(&backlog->ordering, err);
    backlog->events.reading->collector->input.lost += backlog->dropped;
    ordering_free(&backlog->ordering);
    perf_events_finish(&backlog->events);
    pthread_cond_destroy(&backlog->changed);
    pthread_mutex_destroy(&backlog->lock);
    return ok;
}
