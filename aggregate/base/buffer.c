#include "aggregate/base/buffer.h"

#include <stdlib.h>

#include "aggregate/base/alloc.h"

char *buffer_extend(struct buffer *buffer, size_t size)
{
    if (size > SIZE_MAX / 2 - buffer->size)
        alloc_failed();
    /* One byte is always spare, for the NUL. */
    buffer->bytes = alloc_grow(buffer->bytes, &buffer->capacity, buffer->size + size + 1, 1);
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), bytes, size);
}

void buffer_add_span(struct buffer *buffer, struct span span)
{
    buffer_add(buffer, span.at, span.size);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(struct buffer *buffer, char c)
{
    *buffer_extend(buffer, 1) = c;
}

void buffer_repeat(struct buffer *buffer, const char *text, size_t times)
{
    while (times-- > 0)
        buffer_add_text(buffer, text);
}

void buffer_add_varint(struct buffer *buffer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_add_char(buffer, (char)(value | 0x80));
    buffer_add_char(buffer, (char)value);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int written = vsnprintf(small, sizeof small, format, arguments);
    size_t size = written > 0 ? (size_t)written : 0;
    if (size < sizeof small)
        buffer_add(buffer, small, size);
    else
        vsnprintf(buffer_extend(buffer, size), size + 1, format, again);
    va_end(again);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_extend(buffer, 0) = '\0';
    return buffer->bytes;
}

struct span buffer_span(struct buffer *buffer)
{
    return (struct span){buffer_text(buffer), buffer->size};
}

void buffer_flush(struct buffer *buffer, FILE *stream)
{
    fwrite(buffer_text(buffer), 1, buffer->size, stream);
    buffer->size = 0;
}

void buffer_spill(struct buffer *buffer, FILE *stream)
{
    const size_t worth_a_write = 1 << 16;
    if (buffer->size >= worth_a_write)
        buffer_flush(buffer, stream);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
