#include "src/symbolize/elf/unpack.h"

#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

#include "aggregate/base/buffer.h"

enum { COMPRESSED_WITH_ZSTD = 2, STEP = 1 << 16 };

/* Far beyond what real debug information reaches, so only a damaged file is refused. */
enum { HIGHEST_RATIO = 1000 };

/* Over twice as fast as the zlib that libelf would use. */
static bool undo_zlib(struct span packed, void *plain, size_t size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        alloc_failed();
    enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, packed.at, packed.size, plain, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS;
}

static bool undo(GElf_Word method, struct span packed, void *plain, size_t size)
{
    if (method == ELFCOMPRESS_ZLIB)
        return undo_zlib(packed, plain, size);
    return method == COMPRESSED_WITH_ZSTD &&
           ZSTD_decompress(plain, size, packed.at, packed.size) == size;
}

/* One that fails is left to libdw, which skips what it cannot unpack either. */
static void unpack_section(const struct elf_file *file, struct elf_section *section,
                           struct arena *arena)
{
    GElf_Chdr packing;
    struct span packed = elf_file_section_bytes(file, section);
    size_t header_size = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!gelf_getchdr(section->handle, &packing) || packed.size < header_size ||
        packing.ch_size / HIGHEST_RATIO > packed.size)
        return;
    void *plain = arena_alloc(arena, packing.ch_size);
    /* Which of these libdw reads depends on its version. */
    Elf_Data *views[] = {elf_getdata(section->handle, NULL), elf_rawdata(section->handle, NULL)};
    if (!views[0] || !views[1] ||
        !undo(packing.ch_type, span_from(packed, header_size), plain, packing.ch_size))
        return;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        views[i]->d_buf = plain;
        views[i]->d_size = packing.ch_size;
        views[i]->d_type = ELF_T_BYTE;
    }
    section->header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    section->header.sh_size = packing.ch_size;
    gelf_update_shdr(section->handle, &section->header);
}

void elf_hide_section(struct elf_section *section)
{
    section->header.sh_type = SHT_NOBITS;
    gelf_update_shdr(section->handle, &section->header);
}

void elf_prepare_debug_sections(const struct elf_file *file, struct arena *arena)
{
    static const char *const unused[] = {".debug_loc",
                                         ".debug_loclists",
                                         ".debug_macinfo",
                                         ".debug_macro",
                                         ".debug_pubnames",
                                         ".debug_pubtypes",
                                         NULL};
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        struct span name = span_of(section.name);
        if (!(section.header.sh_flags & SHF_COMPRESSED) || !span_starts(name, ".debug_"))
            continue;
        if (span_is_any(name, unused))
            elf_hide_section(&section);
        else
            unpack_section(file, &section, arena);
    }
}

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
