/* Compression for the stored formats. The same bytes in give the same bytes out. */
#ifndef FLAMEFOLD_RENDER_STORE_DEFLATE_H
#define FLAMEFOLD_RENDER_STORE_DEFLATE_H

#include "aggregate/base/buffer.h"

enum wrapping { WRAP_ZLIB, WRAP_GZIP };

void deflate_bytes(struct span plain, enum wrapping wrapping, struct buffer *out);

/* Undoes WRAP_ZLIB. False if the data is damaged or cut, or gives more than `most` bytes. */
bool inflate_bytes(struct span packed, size_t most, struct buffer *out);

#endif
