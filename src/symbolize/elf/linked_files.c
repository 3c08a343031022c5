#include "src/symbolize/elf/linked_files.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/version.h>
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
    if (opened->stream)
        fclose(opened->stream);
    free(opened->directory);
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

static bool open_link(struct link link, const char *linked_from, const char *downloaded,
                      struct elf_file *file)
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
    buffer_add_text(&path, downloaded ? downloaded : "");
    if (open_if_same(&path, &id, file))
        return true;
    buffer_add_text(&path, "/usr/lib/debug/.build-id/");
    for (size_t i = 0; i < id.size; i++)
        buffer_printf(&path, "%02x%s", id.bytes[i], i ? "" : "/");
    buffer_add_text(&path, ".debug");
    return open_if_same(&path, &id, file);
}

bool linked_files_read_packages(void)
{
    return _ELFUTILS_PREREQ(0, 191);
}

static mode_t type_of(const char *directory, const char *subdirectory, const char *name,
                      const char *ending)
{
    struct buffer path = {0};
    struct stat status;
    const char *parts[] = {directory, subdirectory, name};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        path.size = parts[i] && parts[i][0] == '/' ? 0 : path.size;
        if (parts[i])
            buffer_printf(&path, "%s%s", path.size ? "/" : "", parts[i]);
    }
    buffer_add_text(&path, ending);
    bool exists = stat(buffer_text(&path), &status) == 0;
    buffer_free(&path);
    return exists ? status.st_mode & S_IFMT : 0;
}

bool linked_files_have_package(const char *path)
{
    char *real = realpath(path, NULL);
    bool exists = real && type_of(NULL, NULL, real, ".dwp") == S_IFREG;
    free(real);
    return exists;
}

/* libdw looks for the package beside the file that it has a descriptor of. */
static void begin_with_package(struct opened_dwarf *opened, const char *path)
{
    opened->directory = realpath(path, NULL);
    opened->stream = opened->directory ? fopen(path, "re") : NULL;
    if (!opened->stream)
        return;
    strrchr(opened->directory, '/')[1] = '\0';
    opened->dwarf = dwarf_begin(fileno(opened->stream), DWARF_C_READ);
}

void linked_dwarf_open(struct linked_dwarf *linked, const struct elf_file *file, const char *path,
                       const char *shared_path)
{
    if (linked_files_read_packages() && linked_files_have_package(path))
        begin_with_package(&linked->own, path);
    if (!linked->own.dwarf)
        begin_dwarf(&linked->own, file);
    struct link link = link_of(linked->own.dwarf);
    if (!link.path)
        return;
    if (open_link(link, path, shared_path, &linked->shared_file))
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

/* Whether libdw has somewhere to look, and every path that it may try is a regular file or none. */
static bool may_look_for_split(const struct linked_dwarf *linked, Dwarf_Die *unit)
{
    const char *name =
        die_text(unit, dwarf_hasattr(unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
    const char *own = linked->own.directory;
    mode_t where_built = name ? type_of(own, die_text(unit, DW_AT_comp_dir), name, "") : 0;
    if (!own)
        return where_built == S_IFREG;
    mode_t beside = name ? type_of(own, NULL, name, "") : 0;
    return (!where_built || where_built == S_IFREG) && (!beside || beside == S_IFREG);
}

bool linked_files_whole_unit(const struct linked_dwarf *linked, Dwarf_Die *unit)
{
    Dwarf_Die split = {0};
    uint8_t type = 0;
    dwarf_cu_info(unit->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
    if (type != DW_UT_skeleton)
        return true;
    if (may_look_for_split(linked, unit))
        dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    /* No real .dwo file links to yet another. */
    if (!split.addr || link_of(dwarf_cu_getdwarf(split.cu)).path)
        return false;
    *unit = split;
    return true;
}
