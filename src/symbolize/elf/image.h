/* A local ELF file and what has been read from it. Images are shared by all the inputs of a run,
 * so each file is opened once, and each part of it is read only when a sample needs it. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_IMAGE_H
#define FLAMEFOLD_SYMBOLIZE_ELF_IMAGE_H

#include "src/symbolize/elf/debug_info.h"
#include "src/symbolize/elf/linked_files.h"

/* The path by which this process's own vdso is opened. */
#define RUNNING_VDSO "[vdso of the running kernel]"

struct image {
    const char *path;    /* The key; interned. */
    const char *problem; /* Why it could not be opened, or NULL. */
    bool absent;         /* The problem is only that there is no such file. */
    struct elf_file file;
    struct image *debug; /* A separate file with its symbols. Set it before asking for any. */
    bool debug_searched;

    struct registry *texts;
    bool skip_lines, has_checksum;
    uint32_t checksum;
    struct arena arena;
    bool symbols_read, dwarf_opened, eh_frame_opened;
    struct symbol_table symbols;
    struct elf_file mini_debug_info;
    Dwarf *dwarf;
    struct shared_debug_file shared;
    Dwarf_CFI *eh_frame;
    struct debug_info debug_info;
};

struct images {
    struct registry texts;
    bool skip_lines; /* Source files may be asked for, but no line in them. */
    struct registry by_path;
};

/* Never NULL; see `problem`. "app.apk!/lib/x.so" opens a library inside an archive. */
struct image *images_open(struct images *images, const char *path);
void images_free(struct images *images);

/* The CRC by which .gnu_debuglink knows a file. The first call must come before the file's debug
 * information is read, which changes it in memory. */
uint32_t image_checksum(struct image *image);

bool image_has_dwarf(const struct image *image);
bool image_has_symtab(const struct image *image);

/* From every source: its own tables, its debug file's, its MiniDebugInfo and its PLT. */
const struct symbol_table *image_symbols(struct image *image);

/* Unpacks the file's own debug information and lists its units, unless that is done. False if it
 * has none that can be used. */
bool image_read_units(struct image *image);

/* NULL if neither it nor its debug file has any. */
struct debug_info *image_debug_info(struct image *image);

/* The call frame information at a link-time address, from .eh_frame or .debug_frame; or NULL. The
 * caller frees it. */
Dwarf_Frame *image_call_frame(struct image *image, uint64_t address);

#endif
