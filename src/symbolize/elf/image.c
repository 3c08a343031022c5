#include "src/symbolize/elf/image.h"

#include <errno.h>
#include <libdeflate.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "aggregate/names/module_path.h"
#include "src/symbolize/android/apk.h"
#include "src/symbolize/elf/compression.h"
#include "src/symbolize/elf/mini_debug_info.h"
#include "src/symbolize/elf/plt.h"
#include "src/symbolize/elf/symbols.h"

/* An image's symbols together with those of one debug file, or of none. */
struct symbols_with {
    const struct image *debug; /* The key. */
    bool is_read;
    struct symbol_table table;
};

static bool open_running_vdso(struct image *image, struct error *err)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel passes it.
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return fail(err, "this process has no vdso");
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    struct mapped_file copy = {.bytes = {alloc_copy(header, size), size}, .on_heap = true};
    return elf_file_open(&image->file, copy, copy.bytes, err);
}

/* The status stays that of the file, by which it is checked. */
static void unpack_module(struct mapped_file *file)
{
    struct buffer plain = {0};
    if (!compression_undo(file->bytes, &plain)) {
        buffer_free(&plain);
        return;
    }
    struct mapped_file unpacked = {.bytes = buffer_span(&plain),
                                   .status = file->status,
                                   .generation = file->generation,
                                   .on_heap = true};
    mapped_file_close(file);
    *file = unpacked;
}

static bool open_image(struct image *image, const char *path, struct span member, struct error *err)
{
    if (strcmp(path, RUNNING_VDSO) == 0)
        return open_running_vdso(image, err);
    struct mapped_file holder;
    if (!mapped_file_open(&holder, path, err)) {
        image->absent = access(path, F_OK) != 0 && errno != EACCES;
        return false;
    }
    if (path_is_kernel_module(span_of(path)))
        unpack_module(&holder);
    struct apk_entry entry = {.bytes = holder.bytes};
    if (member.size && !apk_find_by_name(holder.bytes, member, &entry)) {
        mapped_file_close(&holder);
        return fail(err, "the archive does not hold it uncompressed");
    }
    return elf_file_open(&image->file, holder, entry.bytes, err);
}

static struct file_version version_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct file_version){0};
    return (struct file_version){status.st_dev, status.st_ino, (uint64_t)status.st_size,
                                 (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
}

struct image *images_open(struct images *images, const char *path)
{
    const char *file = path;
    struct span archive, member = {0};
    if (access(path, F_OK) != 0 && span_split_last(span_of(path), APK_SEPARATOR, &archive, &member))
        file = registry_text(&images->texts, archive);
    struct image key = {.path = registry_text(&images->texts, span_of(path)),
                        .version = version_of(file)};
    struct image *image =
        registry_intern(&images->by_path, &key, offsetof(struct image, problem), sizeof key);
    if (image->texts)
        return image;
    struct error err;
    image->texts = &images->texts;
    if (open_image(image, file, member, &err))
        images->open_count++;
    else
        image->problem = registry_text(&images->texts, span_of(err.text));
    return image;
}

void images_free(struct images *images)
{
    for (size_t i = 0; i < images->by_path.count; i++) {
        struct image *image = images->by_path.items[i];
        debug_info_free(&image->debug_info);
        dwarf_cfi_end(image->eh_frame);
        linked_dwarf_close(&image->dwarf);
        for (size_t j = 0; j < image->symbols.count; j++)
            symbol_table_free(&((struct symbols_with *)image->symbols.items[j])->table);
        registry_free(&image->symbols);
        elf_file_close(&image->mini_debug_info);
        elf_file_close(&image->file);
        arena_free(&image->arena);
    }
    registry_free(&images->by_path);
    registry_free(&images->texts);
    images->open_count = 0;
}

/* A process may have some 65,000 mappings, and `perf inject --jit` makes a file for
 * each function. */
bool images_are_too_many(const struct images *images)
{
    const size_t most_open = 2000;
    return images->open_count > most_open;
}

uint32_t image_checksum(struct image *image)
{
    if (!image->has_checksum)
        image->checksum = libdeflate_crc32(0, image->file.bytes.at, image->file.bytes.size);
    image->has_checksum = true;
    return image->checksum;
}

static bool has_section(const struct image *image, const char *name)
{
    struct elf_section section;
    return elf_file_find_section(&image->file, name, &section);
}

bool image_has_dwarf(const struct image *image)
{
    return has_section(image, ".debug_info") || has_section(image, ".zdebug_info");
}

bool image_has_symtab(const struct image *image)
{
    return has_section(image, ".symtab");
}

const struct symbol_table *image_symbols(struct image *image)
{
    struct symbols_with *with =
        registry_intern(&image->symbols, &image->debug, sizeof(struct image *), sizeof *with);
    struct symbol_table *table = &with->table;
    if (with->is_read)
        return table;
    with->is_read = true;
    elf_read_symbols(&image->file, table);
    if (image->debug)
        elf_read_symbols(&image->debug->file, table);
    else if (elf_open_mini_debug_info(&image->file, &image->mini_debug_info))
        elf_read_symbols(&image->mini_debug_info, table);
    symbol_table_finish(table);
    plt_add_symbols(&image->file, table, &image->arena);
    return table;
}

const struct go_table *image_go_table(struct image *image)
{
    if (!image->go_table_opened)
        image->go_table = go_table_open(&image->file);
    image->go_table_opened = true;
    return &image->go_table;
}

bool image_is_stripped(struct image *image)
{
    return !image->debug && !image_has_symtab(image) && !image_has_dwarf(image) &&
           !image->mini_debug_info.elf && !image_go_table(image)->version;
}

static Dwarf *open_dwarf(struct image *image)
{
    /* A relocatable file's debug information holds no final addresses. */
    if (!image->dwarf_opened && image->file.header.e_type != ET_REL)
        linked_dwarf_open(&image->dwarf, &image->file, image->path, image->shared_path);
    image->dwarf_opened = true;
    return image->dwarf.own.dwarf;
}

/* False if the file has no debug information of its own that can be used. */
static bool read_units(struct image *image)
{
    if (image->debug_info.linked)
        return true;
    if (!open_dwarf(image) || image->dwarf.lacks_shared)
        return false;
    debug_info_init(&image->debug_info, &image->dwarf, image->texts);
    return true;
}

struct debug_info *image_debug_info(struct image *image)
{
    struct image *source = image->debug ? image->debug : image;
    if (!read_units(source))
        return NULL;
    source->debug_info.symbols = image_symbols(image);
    return &source->debug_info;
}

static Dwarf_Frame *frame_in(Dwarf_CFI *cfi, uint64_t address)
{
    Dwarf_Frame *frame = NULL;
    return cfi && dwarf_cfi_addrframe(cfi, address, &frame) == 0 ? frame : NULL;
}

static Dwarf_Frame *frame_in_debug_frame(struct image *image, uint64_t address)
{
    bool present =
        image && (has_section(image, ".debug_frame") || has_section(image, ".zdebug_frame"));
    return present ? frame_in(dwarf_getcfi(open_dwarf(image)), address) : NULL;
}

Dwarf_Frame *image_call_frame(struct image *image, uint64_t address)
{
    if (!image->eh_frame_opened && image->file.has_code)
        image->eh_frame = dwarf_getcfi_elf(image->file.elf);
    image->eh_frame_opened = true;
    Dwarf_Frame *frame = frame_in(image->eh_frame, address);
    if (!frame)
        frame = frame_in_debug_frame(image, address);
    return frame ? frame : frame_in_debug_frame(image->debug, address);
}
