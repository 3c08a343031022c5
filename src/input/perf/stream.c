#include "src/input/perf/stream.h"

#include <inttypes.h>

#include "aggregate/base/limits.h"
#include "src/input/perf/abi.h"

enum { INFLATE_STEP = 1 << 17, PREFETCH_DISTANCE = 2048, CACHE_LINE = 64 };

struct perf_stream perf_stream_open(struct cursor records, const char *file_start)
{
    return (struct perf_stream){.plain = records, .file_start = file_start};
}

void perf_stream_close(struct perf_stream *stream)
{
    ZSTD_freeDStream(stream->zstd);
    buffer_free(&stream->inflated);
    buffer_free(&stream->joined);
}

struct perf_record perf_record_of(struct span whole, bool swapped)
{
    struct perf_record record = {.whole = whole, .body = cursor_over(whole, swapped)};
    record.type = cursor_u32(&record.body);
    record.misc = cursor_u16(&record.body);
    cursor_skip(&record.body, sizeof(uint16_t));
    return record;
}

/* The length that the record at the cursor claims; more than remains if its header is cut. */
static uint64_t claimed_size(struct cursor at)
{
    uint32_t type = cursor_u32(&at);
    uint64_t misc = cursor_u16(&at), size = cursor_u16(&at), trailing = 0;
    if (type >= SIMPLEPERF_FIRST_TYPE && type <= SIMPLEPERF_LAST_KNOWN_TYPE)
        size += misc << 16;
    /* These two are followed by data that their size leaves out; simpleperf's type 66 is not. */
    if (type == PERF_AUXTRACE && size >= 16)
        trailing = cursor_u64(&at);
    else if (type == PERF_HEADER_TRACING_DATA && size >= 12 && size <= 16)
        trailing = cursor_u32(&at);
    return at.overrun || trailing > UINT64_MAX - size ? UINT64_MAX : size + trailing;
}

static bool fail_size(const struct perf_stream *stream, const char *where, uint64_t size,
                      struct error *err)
{
    return fail(err,
                "record %s byte %" PRIu64 ": its size is %" PRIu64 ", less than its own header",
                where, stream->offset, size);
}

static bool inflate_more(struct perf_stream *stream, struct error *err)
{
    struct buffer *inflated = &stream->inflated;
    if (stream->inflated_used) {
        inflated->size -= stream->inflated_used;
        memmove(inflated->bytes, inflated->bytes + stream->inflated_used, inflated->size);
        stream->inflated_used = 0;
    }
    ZSTD_outBuffer out = {buffer_extend(inflated, INFLATE_STEP), INFLATE_STEP, 0};
    size_t status = ZSTD_decompressStream(stream->zstd, &out, &stream->compressed);
    inflated->size -= out.size - out.pos;
    stream->zstd_has_more = out.pos == out.size || stream->compressed.pos < stream->compressed.size;
    /* Stack copies that are mostly unused compress far better than anything else. */
    stream->inflated_in_all += out.pos;
    if (inflation_is_excessive(stream->inflated_in_all / 8,
                               (uint64_t)(stream->plain.rest.at - stream->file_start)) ||
        inflated->size > ALWAYS_INFLATED)
        return fail(err, "compressed record at byte %" PRIu64 ": " EXCESSIVE_INFLATION,
                    stream->offset);
    return !ZSTD_isError(status) || fail(err, "compressed record at byte %" PRIu64 ": %s",
                                         stream->offset, ZSTD_getErrorName(status));
}

/* All compressed payloads form one zstd stream, and records straddle them. */
static bool start_payload(struct perf_stream *stream, struct perf_record *record, struct error *err)
{
    struct span payload = record->body.rest;
    if (record->type == PERF_COMPRESSED2)
        payload = cursor_bytes(&record->body, cursor_u64(&record->body));
    if (record->body.overrun)
        return fail(err, "compressed record at byte %" PRIu64 ": its data runs past its end",
                    stream->offset);
    if (!stream->zstd && !(stream->zstd = ZSTD_createDStream()))
        alloc_failed();
    stream->compressed = (ZSTD_inBuffer){payload.at, payload.size, 0};
    stream->zstd_has_more = true;
    return true;
}

/* Takes a record from the decompressed bytes, and leaves `whole` empty if they hold none. */
static bool take_inflated(struct perf_stream *stream, struct perf_record *record, struct error *err)
{
    while (stream->zstd) {
        struct span ready = span_from(buffer_span(&stream->inflated), stream->inflated_used);
        uint64_t size = claimed_size(cursor_over(ready, stream->plain.swapped));
        if (size < PERF_RECORD_HEADER_SIZE)
            return fail_size(stream, "in the compressed data at", size, err);
        if (size <= ready.size) {
            *record = perf_record_of(span_head(ready, (size_t)size), stream->plain.swapped);
            record->transient = true;
            stream->inflated_used += (size_t)size;
            break;
        }
        if (!stream->zstd_has_more)
            break;
        if (!inflate_more(stream, err))
            return false;
    }
    return true;
}

/* A machine that crashed, or a download that reserved its space, leaves zeros at the end. */
static bool is_all_zeros(struct span bytes)
{
    size_t at = 0;
    while (at < bytes.size && !bytes.at[at])
        at++;
    return at == bytes.size;
}

static bool take_plain(struct perf_stream *stream, struct perf_record *record, struct error *err)
{
    struct span rest = stream->plain.rest;
    uint64_t size = claimed_size(stream->plain);
    stream->offset = (uint64_t)(rest.at - stream->file_start);
    if (size < PERF_RECORD_HEADER_SIZE && !is_all_zeros(rest))
        return fail_size(stream, "at", size, err);
    /* Where the next record starts is known only from this one, so the CPU cannot look ahead. */
    for (size_t at = PREFETCH_DISTANCE;
         size < PREFETCH_DISTANCE && at < PREFETCH_DISTANCE + size && at < rest.size;
         at += CACHE_LINE)
        __builtin_prefetch(rest.at + at);
    /* A record that runs into such zeros may have lost its end to them. */
    bool runs_into_zeros = size >= 2 * (uint64_t)PERF_RECORD_HEADER_SIZE && size <= rest.size &&
                           rest.size - size >= PERF_RECORD_HEADER_SIZE &&
                           is_all_zeros(span_from(rest, (size_t)size - sizeof(uint64_t)));
    if (size < PERF_RECORD_HEADER_SIZE || size > rest.size || runs_into_zeros) {
        stream->ended = true;
        stream->cut =
            rest.size || stream->inflated_used < stream->inflated.size || stream->joined.size;
        return true;
    }
    *record = perf_record_of(cursor_bytes(&stream->plain, size), stream->plain.swapped);
    return true;
}

static bool next_unjoined(struct perf_stream *stream, struct perf_record *record, struct error *err)
{
    for (;;) {
        record->whole.size = 0;
        if (!take_inflated(stream, record, err))
            return false;
        if (record->whole.size)
            return true;
        if (!take_plain(stream, record, err))
            return false;
        if (stream->ended || (record->type != PERF_COMPRESSED && record->type != PERF_COMPRESSED2))
            return true;
        if (!start_payload(stream, record, err))
            return false;
    }
}

bool perf_stream_next(struct perf_stream *stream, struct perf_record *record, struct error *err)
{
    stream->joined.size = 0;
    for (;;) {
        if (!next_unjoined(stream, record, err))
            return false;
        if (stream->ended)
            return true;
        if (record->type != SIMPLEPERF_SPLIT)
            break;
        buffer_add_span(&stream->joined, record->body.rest);
    }
    if (record->type == SIMPLEPERF_SPLIT_END) {
        *record = perf_record_of(buffer_span(&stream->joined), stream->plain.swapped);
        record->transient = true;
    } else if (stream->joined.size) {
        record->body.overrun = true;
    }
    record->offset = stream->offset;
    return !record->body.overrun ||
           fail(err, "record at byte %" PRIu64 ": the pieces of a split record do not fit together",
                stream->offset);
}
