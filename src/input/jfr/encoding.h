/* How JFR writes integers and strings. Damage sets the cursor's `overrun`. */
#ifndef FLAMEFOLD_INPUT_JFR_ENCODING_H
#define FLAMEFOLD_INPUT_JFR_ENCODING_H

#include "aggregate/base/buffer.h"
#include "aggregate/base/cursor.h"

/* Like a varint, but a ninth byte is the last and gives all its eight bits. */
static inline uint64_t jfr_take_integer(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint8_t byte = cursor_u8(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return value;
    }
    return value | (uint64_t)cursor_u8(cursor) << 56;
}

/* Appends a string to `out` as UTF-8, or passes over it if `out` is NULL. A null string is empty.
 * Returns true if it is in the constant pool instead, and `*key` is then its key there. */
bool jfr_take_string(struct cursor *cursor, struct buffer *out, uint64_t *key);

#endif
