/* Gets an input's bytes to where a reader can seek in them. */
#ifndef FLAMEFOLD_INPUT_SOURCE_H
#define FLAMEFOLD_INPUT_SOURCE_H

#include "aggregate/base/mapped_file.h"
#include "aggregate/collect/collector.h"

/* Opens a path, or standard input for "-". Pipes are spooled, and gzip and zstd undone; a
 * compressed stream that stops early marks the input incomplete. `status.st_mtim` is that of the
 * user's file, or the present for a pipe. */
bool source_open(struct mapped_file *file, const char *path, struct collector *collector,
                 struct error *err);

#endif
