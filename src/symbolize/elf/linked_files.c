#include "src/symbolize/elf/linked_files.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <stdlib.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/path.h"
#include "src/symbolize/elf/die_names.h"
#include "src/symbolize/elf/unpack.h"

static void begin_dwarf(struct opened_dwarf *opened, const struct elf_file *file)
{
    bool is_unpacked = elf_unpack_debug_sections(file, &opened->unpacked);
    opened->dwarf =
        dwarf_begin_elf(is_unpacked ? opened->unpacked.elf : file->elf, DWARF_C_READ, NULL);
}

static void end_dwarf(struct opened_dwarf *opened)
{
    dwarf_end(opened->dwarf);
    elf_file_close(&opened->unpacked);
}

/* The file that the debug information links to. `path` is NULL if there is none. */
struct link {
    const char *path;
    struct build_id id;
};

static struct link link_of(Dwarf *dwarf)
{
    const char *path;
    const void *id;
    ssize_t size = dwarf ? dwelf_dwarf_gnu_debugaltlink(dwarf, &path, &id) : 0;
    if (size <= 0)
        return (struct link){0};
    return (struct link){path, build_id_from_bytes((struct span){id, (size_t)size})};
}

static bool open_if_same(struct buffer *path, const struct build_id *id, struct elf_file *file)
{
    struct mapped_file holder;
    struct error ignored;
    bool opened = mapped_file_open(&holder, buffer_text(path), &ignored) &&
                  elf_file_open(file, holder, holder.bytes, &ignored);
    buffer_free(path);
    bool same = opened && build_id_equal(&file->build_id, id);
    if (opened && !same)
        elf_file_close(file);
    return same;
}

static bool open_link(struct link link, const char *linked_from, struct elf_file *file)
{
    struct span name = span_of(link.path);
    struct build_id id = link.id;
    struct buffer path = {0};
    if (!id.size)
        return false;
    char *real = span_starts(name, "/") ? NULL : realpath(linked_from, NULL);
    if (real) {
        buffer_add_span(&path, path_directory(span_of(real)));
        buffer_add_char(&path, '/');
    }
    free(real);
    buffer_add_span(&path, name);
    if (open_if_same(&path, &id, file))
        return true;
    buffer_add_text(&path, "/usr/lib/debug/.build-id/");
    for (size_t i = 0; i < id.size; i++)
        buffer_printf(&path, "%02x%s", id.bytes[i], i ? "" : "/");
    buffer_add_text(&path, ".debug");
    return open_if_same(&path, &id, file);
}

void linked_dwarf_open(struct linked_dwarf *linked, const struct elf_file *file, const char *path)
{
    begin_dwarf(&linked->own, file);
    struct link link = link_of(linked->own.dwarf);
    if (!link.path)
        return;
    if (open_link(link, path, &linked->shared_file))
        begin_dwarf(&linked->shared, &linked->shared_file);
    /* No real shared file links to yet another. */
    linked->lacks_shared = !linked->shared.dwarf || link_of(linked->shared.dwarf).path;
    if (!linked->lacks_shared)
        dwarf_setalt(linked->own.dwarf, linked->shared.dwarf);
}

void linked_dwarf_close(struct linked_dwarf *linked)
{
    end_dwarf(&linked->own);
    end_dwarf(&linked->shared);
    elf_file_close(&linked->shared_file);
}

/* Spells the path as libdw will. */
static bool names_regular_file(Dwarf_Die *unit)
{
    const char *name =
        die_text(unit, dwarf_hasattr(unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
    const char *directory = die_text(unit, DW_AT_comp_dir);
    struct buffer path = {0};
    struct stat status;
    if (name && name[0] != '/' && directory)
        buffer_printf(&path, "%s/", directory);
    buffer_add_text(&path, name ? name : "");
    bool is_regular = stat(buffer_text(&path), &status) == 0 && S_ISREG(status.st_mode);
    buffer_free(&path);
    return is_regular;
}

Dwarf_Die linked_files_whole_unit(Dwarf_Die unit)
{
    Dwarf_Die split = {0};
    uint8_t type = 0;
    dwarf_cu_info(unit.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
    if (type == DW_UT_skeleton && names_regular_file(&unit))
        dwarf_cu_info(unit.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    /* No real .dwo file links to yet another. */
    return split.addr && !link_of(dwarf_cu_getdwarf(split.cu)).path ? split : unit;
}
