#include "src/symbolize/elf/linked_files.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <stdlib.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/path.h"
#include "src/symbolize/elf/die_names.h"
#include "src/symbolize/elf/unpack.h"

/* Returns the link's path and build id, and hides it from libdw. */
static struct span take_link(const struct elf_file *file)
{
    struct span link = {0};
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        if (span_has(span_of(section.name), "gnu_debugaltlink")) {
            link = elf_file_section_bytes(file, &section);
            elf_hide_section(&section);
        }
    }
    return link;
}

static Dwarf *begin_dwarf(const struct elf_file *file, struct arena *arena)
{
    elf_prepare_debug_sections(file, arena);
    return dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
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

static bool open_link(struct span link, const char *linked_from, struct elf_file *file)
{
    struct span name = span_split(&link, '\0');
    struct build_id id = build_id_from_bytes(link);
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

Dwarf *linked_files_open_dwarf(const struct elf_file *file, const char *path,
                               struct shared_debug_file *shared, struct arena *arena)
{
    struct span link = take_link(file);
    if (link.size && open_link(link, path, &shared->file)) {
        take_link(&shared->file);
        shared->dwarf = begin_dwarf(&shared->file, arena);
    }
    shared->is_missing = link.size && !shared->dwarf;
    Dwarf *dwarf = begin_dwarf(file, arena);
    if (dwarf && shared->dwarf)
        dwarf_setalt(dwarf, shared->dwarf);
    return dwarf;
}

void shared_debug_file_close(struct shared_debug_file *shared)
{
    dwarf_end(shared->dwarf);
    elf_file_close(&shared->file);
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
    const char *link;
    const void *id;
    dwarf_cu_info(unit.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
    if (type == DW_UT_skeleton && names_regular_file(&unit))
        dwarf_cu_info(unit.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    /* No real .dwo file links to yet another. */
    return split.addr && !dwelf_dwarf_gnu_debugaltlink(dwarf_cu_getdwarf(split.cu), &link, &id)
               ? split
               : unit;
}
