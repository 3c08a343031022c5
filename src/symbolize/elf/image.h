/* A local ELF file and what has been read from it. Images are shared by all the inputs of a
 * process, so each file is opened once, and each part of it is read only when a sample needs it. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_IMAGE_H
#define FLAMEFOLD_SYMBOLIZE_ELF_IMAGE_H

#include "src/symbolize/elf/debug_info.h"
#include "src/symbolize/go/go_table.h"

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
    /* A separate file with its symbols, or NULL. Which is found depends on the recording, so each
     * input sets it whenever it takes the cache's lock to use the image. */
    struct image *debug;

    const char *shared_path; /* Where its dwz file is, if that was downloaded; else NULL. */

    struct registry *texts;
    bool has_checksum;
    uint32_t checksum;
    struct arena arena;
    bool dwarf_opened, eh_frame_opened, go_table_opened;
    struct registry symbols; /* A table for each `debug` that it has had. */
    struct elf_file mini_debug_info;
    struct linked_dwarf dwarf;
    Dwarf_CFI *eh_frame;
    struct debug_info debug_info;
    struct go_table go_table;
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

/* Whether they should be freed before another input is read. They are then empty, and can be used
 * again. */
bool images_are_too_many(const struct images *images);

/* The CRC by which .gnu_debuglink knows a file. */
uint32_t image_checksum(struct image *image);

bool image_has_dwarf(const struct image *image);
bool image_has_symtab(const struct image *image);

/* From every source: its own tables, its debug file's, its MiniDebugInfo and its PLT. */
const struct symbol_table *image_symbols(struct image *image);

/* Its version is GO_NONE unless it is a Go program. */
const struct go_table *image_go_table(struct image *image);

/* Whether it has names only for what it exports, as far as image_symbols() has found. */
bool image_is_stripped(struct image *image);

/* NULL if neither it nor its debug file has any. */
struct debug_info *image_debug_info(struct image *image);

/* The call frame information at a link-time address, from .eh_frame or .debug_frame; or NULL. The
 * caller frees it. */
Dwarf_Frame *image_call_frame(struct image *image, uint64_t address);

#endif
