#include "src/input/jfr/jfr.h"

#include <stdlib.h>

#include "src/input/jfr/samples.h"

struct chunk_list {
    struct jfr_chunk *items; /* None is open. */
    size_t count, capacity;
};

bool jfr_probe(struct span head)
{
    return jfr_starts_chunk(head);
}

/* A JVM that was killed leaves events after the size that it last put in the header. */
static size_t next_chunk(const struct jfr_chunk *chunk, struct span file)
{
    size_t end = chunk->offset + chunk->bytes.size;
    if (!chunk->header.is_unfinished)
        return end;
    while (end < file.size && !jfr_starts_chunk(span_from(file, end)))
        end++;
    return end;
}

/* Joined files need not be in order, and the earliest time must be known before any sample. */
static bool find_chunks(struct reading *reading, struct chunk_list *chunks, struct error *err)
{
    struct collector *collector = reading->collector;
    for (size_t offset = 0; offset < reading->bytes.size;) {
        struct span rest = span_from(reading->bytes, offset);
        struct jfr_chunk chunk = {.offset = offset};
        if (!jfr_header_read(&chunk.header, rest, err))
            return fail_within(err, "chunk at byte %zu", offset);
        if (chunk.header.is_cut && !chunks->count)
            return fail(err, "chunk at byte 0: it is cut short or still being written, and a "
                             "chunk gives its names last");
        if (chunk.header.is_cut || chunk.header.is_unfinished)
            collector_cut_short(collector, "the chunk at byte %zu %s", offset,
                                chunk.header.is_cut ? "lacks its end, and was left out"
                                                    : "was never finished");
        if (chunk.header.is_cut)
            break;
        chunk.bytes = span_head(rest, (size_t)chunk.header.size);
        collector_note_time(collector, chunk.header.start_ns);
        ARRAY_PUSH(*chunks, chunk);
        offset = next_chunk(&chunk, reading->bytes);
    }
    return true;
}

bool jfr_read(struct reading *reading, struct error *err)
{
    struct chunk_list chunks = {0};
    struct jfr_samples samples = {.collector = reading->collector};
    size_t released = 0;
    bool ok = find_chunks(reading, &chunks, err);
    for (size_t i = 0; ok && i < chunks.count; i++) {
        struct jfr_chunk *chunk = &chunks.items[i];
        reading_release(reading->file, chunk->bytes.at, &released);
        ok = jfr_chunk_open(chunk, err) && jfr_samples_read(&samples, chunk, err);
        jfr_chunk_close(chunk);
    }
    jfr_samples_report(&samples);
    free(chunks.items);
    return ok;
}
