#include "render/store/deflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include "aggregate/base/alloc.h"

enum { STEP = 1 << 16, GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8 };

/* Runs one step of either direction, from the front of `in` to the end of `out`. */
static int pump(z_stream *stream, int (*step)(z_stream *, int), struct span *in, struct buffer *out)
{
    uInt offered = in->size < STEP ? (uInt)in->size : STEP;
    stream->next_in = (const Bytef *)in->at;
    stream->avail_in = offered;
    stream->next_out = (Bytef *)buffer_extend(out, STEP);
    stream->avail_out = STEP;
    int status = step(stream, step == deflate && offered == in->size ? Z_FINISH : Z_NO_FLUSH);
    *in = span_from(*in, offered - stream->avail_in);
    out->size -= stream->avail_out;
    return status;
}

void deflate_bytes(struct span plain, enum wrapping wrapping, struct buffer *out)
{
    z_stream stream = {0};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                     wrapping == WRAP_GZIP ? GZIP_WINDOW : MAX_WBITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        alloc_failed();
    while (pump(&stream, deflate, &plain, out) == Z_OK)
        continue;
    deflateEnd(&stream);
}

bool inflate_bytes(struct span packed, size_t most, struct buffer *out)
{
    z_stream stream = {0};
    if (inflateInit(&stream) != Z_OK)
        alloc_failed();
    int status = Z_OK;
    while (status == Z_OK && out->size <= most)
        status = pump(&stream, inflate, &packed, out);
    inflateEnd(&stream);
    return status == Z_STREAM_END && out->size <= most;
}
