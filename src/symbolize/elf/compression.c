#include "src/symbolize/elf/compression.h"

#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

#include "aggregate/base/cursor.h"
#include "src/symbolize/elf/elf_file.h"

enum { STEP = 1 << 16 };

static bool undo_xz(struct span packed, struct buffer *plain)
{
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret status = lzma_stream_decoder(&stream, 1 << 28, 0);
    stream.next_in = (const uint8_t *)packed.at;
    stream.avail_in = packed.size;
    while (status == LZMA_OK && plain->size / HIGHEST_RATIO <= packed.size) {
        stream.next_out = (uint8_t *)buffer_extend(plain, STEP);
        stream.avail_out = STEP;
        status = lzma_code(&stream, LZMA_FINISH);
        plain->size -= stream.avail_out;
    }
    lzma_end(&stream);
    return status == LZMA_STREAM_END;
}

static bool undo_zstd(struct span packed, struct buffer *plain)
{
    ZSTD_DStream *stream = ZSTD_createDStream();
    if (!stream)
        alloc_failed();
    ZSTD_inBuffer in = {packed.at, packed.size, 0};
    size_t status = 1;
    for (bool is_full = true; status && !ZSTD_isError(status) && (is_full || in.pos < in.size) &&
                              plain->size / HIGHEST_RATIO <= packed.size;) {
        ZSTD_outBuffer out = {buffer_extend(plain, STEP), STEP, 0};
        status = ZSTD_decompressStream(stream, &out, &in);
        plain->size -= STEP - out.pos;
        is_full = out.pos == STEP;
    }
    ZSTD_freeDStream(stream);
    return status == 0;
}

/* The last four bytes give the plain size. */
static bool undo_gzip(struct span packed, struct buffer *plain)
{
    struct cursor end = cursor_little_endian(packed);
    cursor_skip(&end, packed.size - sizeof(uint32_t));
    size_t size = cursor_u32(&end);
    if (!size || size / HIGHEST_RATIO > packed.size)
        return false;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        alloc_failed();
    enum libdeflate_result result = libdeflate_gzip_decompress(
        inflater, packed.at, packed.size, buffer_extend(plain, size), size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS;
}

bool compression_undo(struct span packed, struct buffer *plain)
{
    if (span_starts(packed, "\3757zXZ"))
        return undo_xz(packed, plain);
    if (span_starts(packed, "\x28\xb5\x2f\xfd"))
        return undo_zstd(packed, plain);
    return span_starts(packed, "\x1f\x8b") && undo_gzip(packed, plain);
}
