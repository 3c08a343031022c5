/* The one way binary input is read. A read past the end sets `overrun`, which sticks, and gives
 * zero or an empty span. So check once for each record, and before a value sizes anything. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_CURSOR_H
#define FLAMEFOLD_AGGREGATE_BASE_CURSOR_H

#include "aggregate/base/span.h"

struct cursor {
    struct span rest;
    bool swapped; /* The data's byte order is not this machine's. */
    bool overrun;
};

static inline bool host_is_big_endian(void)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

static inline struct cursor cursor_over(struct span bytes, bool swapped)
{
    return (struct cursor){.rest = bytes, .swapped = swapped};
}

static inline struct cursor cursor_little_endian(struct span bytes)
{
    return cursor_over(bytes, host_is_big_endian());
}

static inline struct span cursor_bytes(struct cursor *cursor, uint64_t size)
{
    if (size > cursor->rest.size) {
        cursor->overrun = true;
        size = cursor->rest.size = 0;
    }
    struct span bytes = span_head(cursor->rest, (size_t)size);
    cursor->rest = span_from(cursor->rest, (size_t)size);
    return bytes;
}

static inline void cursor_skip(struct cursor *cursor, uint64_t size)
{
    cursor_bytes(cursor, size);
}

/* Takes `size` bytes as a cursor of their own, which starts overrun if they are not all there. */
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t size)
{
    struct span bytes = cursor_bytes(cursor, size);
    return (struct cursor){bytes, cursor->swapped, cursor->overrun};
}

/* The same for `count` items, where multiplying could overflow. */
static inline struct cursor cursor_take_items(struct cursor *cursor, uint64_t count, size_t size)
{
    uint64_t bytes;
    return cursor_take(cursor, __builtin_mul_overflow(count, size, &bytes) ? UINT64_MAX : bytes);
}

/* The `size` bytes that lie `offset` ahead, without moving. */
static inline struct cursor cursor_slice(struct cursor cursor, uint64_t offset, uint64_t size)
{
    cursor_skip(&cursor, offset);
    return cursor_take(&cursor, size);
}

static inline void cursor_copy(struct cursor *cursor, void *out, size_t size)
{
    struct span bytes = cursor_bytes(cursor, size);
    if (bytes.size)
        memcpy(out, bytes.at, size);
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
    uint8_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return value;
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
    uint16_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap16(value) : value;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    uint32_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap32(value) : value;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    uint64_t value = 0;
    cursor_copy(cursor, &value, sizeof value);
    return cursor->swapped ? __builtin_bswap64(value) : value;
}

/* Seven bits a byte, low group first. More than ten bytes count as an overrun. */
static inline uint64_t cursor_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = cursor_u8(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return cursor->overrun ? 0 : value;
    }
    cursor_skip(cursor, UINT64_MAX);
    return 0;
}

/* Text up to a NUL, which is consumed, or up to the end. */
static inline struct span cursor_text(struct cursor *cursor)
{
    return span_split(&cursor->rest, '\0');
}

#endif
