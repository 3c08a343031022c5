/* Whole ELF files that are compressed, as kernel modules and MiniDebugInfo are. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_COMPRESSION_H
#define FLAMEFOLD_SYMBOLIZE_ELF_COMPRESSION_H

#include "aggregate/base/buffer.h"

/* Appends what xz, zstd or gzip data holds. False if it is none of these, or damaged. */
bool compression_undo(struct span packed, struct buffer *plain);

#endif
