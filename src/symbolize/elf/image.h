/* A local ELF file and what has been read from it. Images are shared by all the inputs of a
 * process, so each file is opened once, and each part of it is read only when a sample needs it. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_IMAGE_H
#define FLAMEFOLD_SYMBOLIZE_ELF_IMAGE_H

#include "src/symbolize/elf/debug_info.h"
#include "src/symbolize/elf/linked_files.h"

/* The path by which this process's own vdso is opened. */
#define RUNNING_VDSO "[vdso of the running kernel]"

/* What stat() says of a file, by which a later change to it shows. All zeros if there is none. */
struct file_version {
    uint64_t device, inode, size, changed_s, changed_ns;
};

struct image {
    const char *path; /* With the next, the key. */
    struct file_version version;
    const char *problem; /* Why it could not be opened, or NULL. */
    bool absent;         /* The problem is only that there is no such file. */
    struct elf_file file;
    struct image *debug; /* A separate file with its symbols, or NULL. See image_set_debug(). */

    struct registry *texts;
    bool has_checksum;
    uint32_t checksum;
    struct arena arena;
    bool symbols_read, dwarf_opened, eh_frame_opened;
    struct symbol_table symbols;
    struct elf_file mini_debug_info;
    struct linked_dwarf dwarf;
    Dwarf_CFI *eh_frame;
    struct debug_info debug_info;
};

struct images {
    struct registry texts;
    struct registry by_path;
    size_t open_count;
};

/* Never NULL; see `problem`. "app.apk!/lib/x.so" opens a library inside an archive. A file
 * that has changed since it was opened, as a rebuilt program has, gets a new image. */
struct image *images_open(struct images *images, const char *path);
void images_free(struct images *images);

/* Closes all of them if very many are open. None may be in use. */
void images_trim(struct images *images);

/* Which debug file is found depends on the recording, so it is set for each. It may be NULL. */
void image_set_debug(struct image *image, struct image *debug);

/* The CRC by which .gnu_debuglink knows a file. */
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
