#include "src/symbolize/elf/mini_debug_info.h"

#include <lzma.h>

#include "aggregate/base/buffer.h"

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

bool elf_open_mini_debug_info(const struct elf_file *file, struct elf_file *mini)
{
    struct elf_section section;
    struct buffer plain = {0};
    if (!elf_file_find_section(file, ".gnu_debugdata", &section) ||
        !undo_xz(elf_file_section_bytes(file, &section), &plain)) {
        buffer_free(&plain);
        return false;
    }
    struct mapped_file holder = {.bytes = buffer_span(&plain), .on_heap = true};
    struct error ignored;
    return elf_file_open(mini, holder, holder.bytes, &ignored);
}
