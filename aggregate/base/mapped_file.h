/* The whole of a regular file, in memory. All zeros is an empty one. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_MAPPED_FILE_H
#define FLAMEFOLD_AGGREGATE_BASE_MAPPED_FILE_H

#include <stdatomic.h>
#include <sys/stat.h>

#include "aggregate/base/error.h"
#include "aggregate/base/span.h"

#define TRUNCATED_WHILE_READ "the file was truncated while it was being read"

struct mapped_file {
    struct span bytes;
    struct stat status;
    uint64_t generation;     /* Of the inode, where the file system tells; else 0. */
    atomic_size_t *released; /* If set, mapped_file_release() stores its offset here. */
    bool on_heap;
};

/* Whether, by two readings of one file's status, nothing was written to it between them. */
static inline bool file_contents_agree(const struct stat *a, const struct stat *b)
{
    return a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* Refuses anything but a regular file, without opening it: paths come from recordings, and a FIFO
 * or a device could hang or act. The error gives the cause alone, not the path. */
bool mapped_file_open(struct mapped_file *file, const char *path, struct error *err);

/* The same for a regular file that is open already. `fd` stays the caller's. */
bool mapped_file_from_fd(struct mapped_file *file, int fd, struct error *err);

/* Makes the bytes writable. Changes never reach the file. */
bool mapped_file_allow_changes(const struct mapped_file *file);

/* Lets the kernel take back the pages before `offset`. They can still be read afterwards. */
void mapped_file_release(const struct mapped_file *file, size_t offset);

void mapped_file_close(struct mapped_file *file);

#endif
