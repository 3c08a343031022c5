#include "src/input/jfr/encoding.h"

#include "aggregate/base/utf8.h"

enum { STRING_NULL, STRING_EMPTY, STRING_POOLED, STRING_UTF8, STRING_CHARS, STRING_LATIN1 };

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 0x3ff };

static bool is_surrogate(uint32_t unit, uint32_t half)
{
    return (unit & ~(uint32_t)SURROGATE_BITS) == half;
}

/* Java's chars are UTF-16, and each is written as an integer. */
static void take_chars(struct cursor *cursor, struct buffer *out)
{
    for (uint64_t left = jfr_take_integer(cursor); left && !cursor->overrun; left--) {
        uint32_t code = (uint16_t)jfr_take_integer(cursor);
        struct cursor ahead = *cursor;
        uint32_t low =
            left > 1 && is_surrogate(code, HIGH_SURROGATE) ? (uint16_t)jfr_take_integer(&ahead) : 0;
        if (is_surrogate(low, LOW_SURROGATE)) {
            code = 0x10000 + ((code & SURROGATE_BITS) << 10 | (low & SURROGATE_BITS));
            *cursor = ahead;
            left--;
        }
        if (out)
            utf8_add(out, code);
    }
}

bool jfr_take_string(struct cursor *cursor, struct buffer *out, uint64_t *key)
{
    uint8_t encoding = cursor_u8(cursor);
    if (encoding == STRING_POOLED) {
        *key = jfr_take_integer(cursor);
    } else if (encoding == STRING_CHARS) {
        take_chars(cursor, out);
    } else if (encoding == STRING_UTF8 || encoding == STRING_LATIN1) {
        struct span bytes = cursor_bytes(cursor, jfr_take_integer(cursor));
        if (out && encoding == STRING_UTF8)
            buffer_add_span(out, bytes);
        for (size_t i = 0; out && encoding == STRING_LATIN1 && i < bytes.size; i++)
            utf8_add(out, (uint8_t)bytes.at[i]);
    } else if (encoding != STRING_NULL && encoding != STRING_EMPTY) {
        cursor_skip(cursor, UINT64_MAX);
    }
    return encoding == STRING_POOLED;
}
