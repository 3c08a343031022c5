#include "render/store/deflate.h"

#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

#include "aggregate/base/alloc.h"

enum { LEVEL = 6, STEP = 1 << 16 };

void deflate_bytes(struct span plain, enum wrapping wrapping, struct buffer *out)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    if (!compressor)
        alloc_failed();
    size_t room = libdeflate_gzip_compress_bound(compressor, plain.size); /* zlib's is less. */
    char *packed = buffer_extend(out, room);
    size_t size = wrapping == WRAP_GZIP
                      ? libdeflate_gzip_compress(compressor, plain.at, plain.size, packed, room)
                      : libdeflate_zlib_compress(compressor, plain.at, plain.size, packed, room);
    out->size -= room - size;
    libdeflate_free_compressor(compressor);
}

/* With zlib, since libdeflate must be told the size of the result. */
bool inflate_bytes(struct span packed, size_t most, struct buffer *out)
{
    z_stream stream = {.next_in = (const Bytef *)packed.at, .avail_in = (uInt)packed.size};
    if (inflateInit(&stream) != Z_OK)
        alloc_failed();
    int status = Z_OK;
    while (status == Z_OK && out->size <= most) {
        stream.next_out = (Bytef *)buffer_extend(out, STEP);
        stream.avail_out = STEP;
        status = inflate(&stream, Z_NO_FLUSH);
        out->size -= stream.avail_out;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END && out->size <= most;
}
