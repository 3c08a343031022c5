/* The files that a live recorder holds open for the symbolizer. All zeros is none. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_HELD_FILES_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_HELD_FILES_H

#include "src/symbolize/records.h"

struct held_file {
    const char *path; /* Interned; as recorded. */
    int fd;
    struct stat status;
    uint64_t time;
    const struct held_file *earlier; /* One that had the same path. */
};

struct held_files {
    struct registry by_path;
    struct arena arena;
};

void held_files_add(struct held_files *files, struct profile *profile, const struct record *record);
void held_files_free(struct held_files *files);

/* The file that a mapping of `path`, which is interned, showed at `time`; or NULL. An inode of 0
 * stands for any. */
const struct held_file *held_files_find(const struct held_files *files, const char *path,
                                        uint64_t inode, uint64_t time);

/* A path that opens it now. That is its own if possible, since debug files lie beside it. */
const char *held_file_path(const struct held_file *file, struct profile *profile);

/* Whether it has been written to since it was opened. */
bool held_file_has_changed(const struct held_file *file);

#endif
