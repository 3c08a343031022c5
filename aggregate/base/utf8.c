#include "aggregate/base/utf8.h"

#include <utf8proc.h>

bool utf8_is_ascii(struct span text)
{
    uint64_t bits = 0;
    size_t at = 0;
    for (uint64_t word; text.size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, text.at + at, sizeof word);
        bits |= word;
    }
    for (; at < text.size; at++)
        bits |= (uint8_t)text.at[at];
    return !(bits & 0x8080808080808080U);
}

uint32_t utf8_take(struct span *text)
{
    const uint8_t *bytes = (const uint8_t *)text->at;
    int32_t code;
    utf8proc_ssize_t size = utf8proc_iterate(bytes, (utf8proc_ssize_t)text->size, &code);
    *text = span_from(*text, size > 0 ? (size_t)size : 1);
    return size > 0 ? (uint32_t)code : bytes[0];
}

void utf8_add(struct buffer *out, uint32_t code)
{
    uint8_t bytes[4];
    int32_t valid = utf8proc_codepoint_valid((int32_t)code) ? (int32_t)code : UTF8_REPLACEMENT;
    buffer_add(out, bytes, (size_t)utf8proc_encode_char(valid, bytes));
}

size_t utf8_char_width(uint32_t code)
{
    const utf8proc_property_t *about = utf8proc_get_property((int32_t)code);
    /* The outputs show a symbol in place of a control character. */
    return about->boundclass == UTF8PROC_BOUNDCLASS_CONTROL || code < 0x80 ? 1 : about->charwidth;
}

size_t utf8_width(struct span text)
{
    size_t width = 0;
    while (text.size)
        width += utf8_char_width(utf8_take(&text));
    return width;
}

struct span utf8_skip_mark(struct span text)
{
    span_take(&text, UTF8_MARK);
    return text;
}
