/* Bytes or text being put together. All zeros is an empty buffer. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_BUFFER_H
#define FLAMEFOLD_AGGREGATE_BASE_BUFFER_H

#include <stdarg.h>
#include <stdio.h>

#include "aggregate/base/error.h"
#include "aggregate/base/span.h"

struct buffer {
    char *bytes;
    size_t size, capacity;
};

/* Lengthens the buffer and returns the new, uninitialized bytes. */
char *buffer_extend(struct buffer *buffer, size_t size);

void buffer_add(struct buffer *buffer, const void *bytes, size_t size);
void buffer_add_span(struct buffer *buffer, struct span span);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char c);
void buffer_repeat(struct buffer *buffer, const char *text, size_t times);
void buffer_add_varint(struct buffer *buffer, uint64_t value);
PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vprintf(struct buffer *buffer, const char *format,
                                                          va_list arguments);

/* The contents, with a NUL after them. Both last until the buffer changes. */
const char *buffer_text(struct buffer *buffer);
struct span buffer_span(struct buffer *buffer);

/* Writes the contents to the stream and empties the buffer. A failure shows in ferror(). */
void buffer_flush(struct buffer *buffer, FILE *stream);

/* The same, but only once enough has gathered to be worth a write. */
void buffer_spill(struct buffer *buffer, FILE *stream);

void buffer_free(struct buffer *buffer);

#endif
