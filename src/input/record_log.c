#include "src/input/record_log.h"

#include <stdlib.h>

#include "src/input/time_order.h"

/* An entry is the struct as it stands in memory, then for a sample its chain, and any given frames.
 */

struct replay {
    struct symbolizer *symbolizer;
    ARRAY(uint64_t) chain;
    ARRAY(location_id) frames;
};

static bool is_sample(const struct record *record)
{
    return record->type == RECORD_SAMPLE || record->type == RECORD_COUNTED_SAMPLE;
}

void record_log_add(struct record_log *log, const struct record *record)
{
    spool_add(&log->spool, record, sizeof *record);
    log->has_mappings |= record->type == RECORD_MMAP;
    if (is_sample(record)) {
        const struct sample_record *sample = &record->sample;
        spool_add(&log->spool, sample->chain.entries, sample->chain.count * sizeof(uint64_t));
        spool_add(&log->spool, sample->given_frames, sample->given_count * sizeof(location_id));
    } else if (record->type == RECORD_DEFERRED) {
        struct frame_span given = record->deferred.given_frames;
        spool_add(&log->spool, given.frames, given.depth * sizeof(location_id));
    }
}

static bool next_entry(void *context, struct cursor *rest, struct timed *entry)
{
    (void)context;
    const char *start = rest->rest.at;
    struct record record = {0};
    cursor_copy(rest, &record, sizeof record);
    if (is_sample(&record))
        cursor_skip(rest, record.sample.chain.count * sizeof(uint64_t) +
                              record.sample.given_count * sizeof(location_id));
    else if (record.type == RECORD_DEFERRED)
        cursor_skip(rest, record.deferred.given_frames.depth * sizeof(location_id));
    *entry = (struct timed){
        .time = record.time, .bytes = start, .size = (uint32_t)(rest->rest.at - start)};
    return !rest->overrun;
}

static bool apply_entry(void *context, const struct timed *entry, struct error *err)
{
    (void)err;
    struct replay *replay = context;
    struct cursor bytes = cursor_over((struct span){entry->bytes, entry->size}, false);
    struct record record = {0};
    cursor_copy(&bytes, &record, sizeof record);
    if (is_sample(&record)) {
        struct sample_record *sample = &record.sample;
        sample->chain.entries = ARRAY_RESERVE(replay->chain, sample->chain.count);
        sample->given_frames = ARRAY_RESERVE(replay->frames, sample->given_count);
        cursor_copy(&bytes, replay->chain.items, sample->chain.count * sizeof(uint64_t));
        cursor_copy(&bytes, replay->frames.items, sample->given_count * sizeof(location_id));
    } else if (record.type == RECORD_DEFERRED) {
        struct frame_span *given = &record.deferred.given_frames;
        given->frames = ARRAY_RESERVE(replay->frames, given->depth);
        cursor_copy(&bytes, replay->frames.items, given->depth * sizeof(location_id));
    }
    symbolizer_apply(replay->symbolizer, &record);
    return true;
}

bool record_log_replay(struct record_log *log, struct reading *reading, struct error *err)
{
    struct mapped_file entries;
    if (!spool_finish(&log->spool, &entries, err))
        return false;
    if (!log->has_mappings)
        reading_add_traits(reading, RECORDING_WITHOUT_MAPPINGS);
    struct replay replay = {.symbolizer = reading->symbolizer};
    bool ok = sequence_replay(
        &(struct sequence){&entries, entries.bytes, &replay, next_entry, apply_entry}, err);
    free(replay.chain.items);
    free(replay.frames.items);
    mapped_file_close(&entries);
    return ok;
}

void record_log_discard(struct record_log *log)
{
    spool_discard(&log->spool);
}
