#include "src/symbolize/elf/unpack.h"

#include <libdeflate.h>
#include <zstd.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/cursor.h"

enum { NOT_COMPRESSED = 0, COMPRESSED_WITH_ZSTD = 2 };

/* DWARF defines fewer kinds of section than this. */
enum { MOST_SECTIONS = 64 };

struct debug_section {
    struct span name; /* Without the "." or ".z" in front. */
    GElf_Word method;
    struct span stored;
    uint64_t size;              /* When it is plain. */
    size_t offset, name_offset; /* In the new file, and in its table of names. */
};

struct plain_file {
    const struct elf_file *original;
    struct debug_section sections[MOST_SECTIONS];
    size_t count;
    struct buffer bytes;
};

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

/* The ".zdebug" sections of older tools start with "ZLIB" and a big-endian size. */
static void read_old_packing(struct debug_section *debug)
{
    struct cursor packed = cursor_over(debug->stored, !host_is_big_endian());
    if (!span_take(&packed.rest, "ZLIB"))
        return;
    debug->method = ELFCOMPRESS_ZLIB;
    debug->size = cursor_u64(&packed);
    debug->stored = packed.rest;
}

/* False for a section that is not about debugging, or whose header is damaged. */
static bool describe(const struct elf_file *file, const struct elf_section *section,
                     struct debug_section *debug)
{
    struct span stored = elf_file_section_bytes(file, section);
    *debug = (struct debug_section){
        .name = span_of(section->name), .stored = stored, .size = stored.size};
    if (span_take(&debug->name, ".z"))
        read_old_packing(debug);
    else if (!span_take(&debug->name, "."))
        return false;
    if (!span_starts(debug->name, "debug_") && !span_is(debug->name, "gnu_debugaltlink"))
        return false;
    if (section->header.sh_flags & SHF_COMPRESSED) {
        GElf_Chdr packing;
        size_t header_size = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
        if (!gelf_getchdr(section->handle, &packing) || stored.size < header_size)
            return false;
        debug->method = packing.ch_type;
        debug->size = packing.ch_size;
        debug->stored = span_from(stored, header_size);
    }
    return debug->size && debug->size / HIGHEST_RATIO <= debug->stored.size;
}

/* Returns whether any debug section is compressed. */
static bool list_sections(struct plain_file *plain)
{
    static const char *const unused[] = {"debug_loc",   "debug_loclists", "debug_macinfo",
                                         "debug_macro", "debug_pubnames", "debug_pubtypes",
                                         NULL};
    bool any_compressed = false;
    for (struct elf_section section = {0}; elf_file_next_section(plain->original, &section);) {
        struct debug_section debug;
        if (!describe(plain->original, &section, &debug))
            continue;
        any_compressed |= debug.method != NOT_COMPRESSED;
        if (!span_is_any(debug.name, unused) && plain->count < MOST_SECTIONS)
            plain->sections[plain->count++] = debug;
    }
    return any_compressed;
}

static void add_contents(struct buffer *out, struct debug_section *debug)
{
    debug->offset = out->size;
    if (debug->method == NOT_COMPRESSED)
        buffer_add_span(out, debug->stored);
    else if (!undo(debug->method, debug->stored, buffer_extend(out, debug->size), debug->size))
        out->size = debug->offset;
    debug->size = out->size - debug->offset;
}

/* Appends a header's field, in the original's byte order. */
static void put(const struct plain_file *plain, struct buffer *out, uint64_t value, size_t size)
{
    bool big_endian = plain->original->header.e_ident[EI_DATA] == ELFDATA2MSB;
    for (size_t i = 0; i < size; i++)
        buffer_add_char(out, (char)(value >> 8 * (big_endian ? size - 1 - i : i)));
}

static size_t size_of(const struct plain_file *plain, Elf_Type type)
{
    return gelf_fsize(plain->original->elf, type, 1, EV_CURRENT);
}

static void add_section_header(struct plain_file *plain, GElf_Word type,
                               const struct debug_section *section)
{
    struct buffer *out = &plain->bytes;
    size_t word = size_of(plain, ELF_T_ADDR);
    put(plain, out, section->name_offset, 4);
    put(plain, out, type, 4);
    put(plain, out, 0, word); /* The flags. */
    put(plain, out, 0, word); /* The address. */
    put(plain, out, section->offset, word);
    put(plain, out, section->size, word);
    put(plain, out, 0, 8);    /* The link and the info. */
    put(plain, out, 0, word); /* The alignment. */
    put(plain, out, 0, word); /* The size of an entry. */
}

/* Section 0 is empty, as in every ELF file, and section 1 holds the names. */
static void write_file_header(struct plain_file *plain, size_t table_offset)
{
    const GElf_Ehdr *original = &plain->original->header;
    struct buffer header = {0};
    size_t word = size_of(plain, ELF_T_ADDR);
    buffer_add(&header, original->e_ident, EI_NIDENT);
    put(plain, &header, original->e_type, 2);
    put(plain, &header, original->e_machine, 2);
    put(plain, &header, EV_CURRENT, 4);
    put(plain, &header, 0, word); /* The entry point. */
    put(plain, &header, 0, word); /* There are no program headers. */
    put(plain, &header, table_offset, word);
    put(plain, &header, original->e_flags, 4);
    put(plain, &header, size_of(plain, ELF_T_EHDR), 2);
    put(plain, &header, 0, 4); /* The size and number of program headers. */
    put(plain, &header, size_of(plain, ELF_T_SHDR), 2);
    put(plain, &header, plain->count + 2, 2);
    put(plain, &header, 1, 2);
    memcpy(plain->bytes.bytes, header.bytes, header.size);
    buffer_free(&header);
}

static void add_section_table(struct plain_file *plain)
{
    struct buffer *out = &plain->bytes;
    struct debug_section names = {.offset = out->size};
    buffer_add_char(out, '\0');
    for (struct debug_section *debug = plain->sections; debug < plain->sections + plain->count;
         debug++) {
        debug->name_offset = out->size - names.offset;
        buffer_printf(out, ".%.*s%c", (int)debug->name.size, debug->name.at, '\0');
    }
    while (out->size % size_of(plain, ELF_T_ADDR))
        buffer_add_char(out, '\0');
    names.size = out->size - names.offset;

    write_file_header(plain, out->size);
    add_section_header(plain, SHT_NULL, &(struct debug_section){0});
    add_section_header(plain, SHT_STRTAB, &names);
    for (size_t i = 0; i < plain->count; i++)
        add_section_header(plain, SHT_PROGBITS, &plain->sections[i]);
}

bool elf_unpack_debug_sections(const struct elf_file *file, struct elf_file *plain)
{
    struct plain_file made = {.original = file};
    if (!list_sections(&made))
        return false;
    /* All at once, since growing a buffer of many megabytes would copy it or leave half unused. */
    size_t room = (MOST_SECTIONS + 3) * (sizeof(Elf64_Shdr) + sizeof ".debug_gnu_pubtypes.dwo");
    for (size_t i = 0; i < made.count; i++)
        room += made.sections[i].size;
    buffer_extend(&made.bytes, room);
    made.bytes.size = size_of(&made, ELF_T_EHDR);
    for (size_t i = 0; i < made.count; i++)
        add_contents(&made.bytes, &made.sections[i]);
    add_section_table(&made);

    struct mapped_file holder = {.bytes = buffer_span(&made.bytes), .on_heap = true};
    struct error ignored;
    return elf_file_open(plain, holder, holder.bytes, &ignored);
}
