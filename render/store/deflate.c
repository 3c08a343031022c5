#include "render/store/deflate.h"

#include <stdatomic.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "aggregate/base/alloc.h"
#include "aggregate/base/task.h"

/* The input is compressed in pieces that each end on a byte, so that threads can share them out. */
enum {
    STEP = 1 << 16,
    PIECE = 1 << 18,
    WINDOW = 1 << MAX_WBITS,
    MEMORY_LEVEL = 8,
    MOST_WORKERS = 8
};

struct compression {
    struct span plain;
    struct buffer *pieces;
    size_t count;
    atomic_size_t next;
};

/* Runs one step of either direction, from the front of `in` to the end of `out`. */
static int pump(z_stream *stream, int (*step)(z_stream *, int), int flush, struct span *in,
                struct buffer *out)
{
    uInt offered = in->size < PIECE ? (uInt)in->size : PIECE;
    stream->next_in = (const Bytef *)in->at;
    stream->avail_in = offered;
    stream->next_out = (Bytef *)buffer_extend(out, STEP);
    stream->avail_out = STEP;
    int status = step(stream, flush);
    *in = span_from(*in, offered - stream->avail_in);
    out->size -= stream->avail_out;
    return status;
}

static void *deflate_pieces(void *context)
{
    struct compression *job = context;
    for (size_t index; (index = atomic_fetch_add(&job->next, 1)) < job->count;) {
        bool is_last = index + 1 == job->count;
        struct span piece = span_from(job->plain, index * PIECE);
        piece.size = is_last ? piece.size : PIECE;
        z_stream stream = {0};
        if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                         Z_DEFAULT_STRATEGY) != Z_OK)
            alloc_failed();
        if (index)
            deflateSetDictionary(&stream, (const Bytef *)piece.at - WINDOW, WINDOW);
        while (pump(&stream, deflate, is_last ? Z_FINISH : Z_SYNC_FLUSH, &piece,
                    &job->pieces[index]) == Z_OK &&
               !stream.avail_out)
            continue;
        deflateEnd(&stream);
    }
    return NULL;
}

static void add_checksum(struct span plain, enum wrapping wrapping, struct buffer *out)
{
    const Bytef *bytes = (const Bytef *)plain.at;
    uint64_t gzip =
        wrapping == WRAP_GZIP ? (uint64_t)plain.size << 32 | crc32_z(0, bytes, plain.size) : 0;
    uint64_t zlib = wrapping == WRAP_ZLIB ? adler32_z(1, bytes, plain.size) : 0;
    for (unsigned i = 0; i < (wrapping == WRAP_GZIP ? 8 : 4); i++)
        buffer_add_char(out, (char)(wrapping == WRAP_GZIP ? gzip >> 8 * i : zlib >> (24 - 8 * i)));
}

void deflate_bytes(struct span plain, enum wrapping wrapping, size_t jobs, struct buffer *out)
{
    struct compression job = {.plain = plain, .count = plain.size / PIECE + 1};
    job.pieces = alloc_zeroed(job.count, sizeof *job.pieces);
    struct task_thread workers[MOST_WORKERS];
    for (size_t i = 0; i < MOST_WORKERS; i++)
        task_try(&workers[i], i + 1 < jobs && i + 1 < job.count, deflate_pieces, &job);
    deflate_pieces(&job);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        task_wait(&workers[i]);

    buffer_add_span(out, wrapping == WRAP_GZIP ? (struct span){"\x1f\x8b\x08\0\0\0\0\0\0\3", 10}
                                               : span_of("\x78\x9c"));
    for (size_t i = 0; i < job.count; i++) {
        buffer_add_span(out, buffer_span(&job.pieces[i]));
        buffer_free(&job.pieces[i]);
    }
    add_checksum(plain, wrapping, out);
    free(job.pieces);
}

bool inflate_bytes(struct span packed, size_t most, struct buffer *out)
{
    z_stream stream = {0};
    if (inflateInit(&stream) != Z_OK)
        alloc_failed();
    int status = Z_OK;
    while (status == Z_OK && out->size <= most)
        status = pump(&stream, inflate, Z_NO_FLUSH, &packed, out);
    inflateEnd(&stream);
    return status == Z_STREAM_END && out->size <= most;
}
