#include "aggregate/base/utf8.h"

static bool is_scalar(uint32_t code)
{
    return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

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
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t first = (uint8_t)text->at[0];
    size_t size = first >= 0xf8 ? 1 : 1U + (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    uint32_t code = first & (0x7fU >> size);
    bool valid = size > 1 && size <= text->size;
    for (size_t i = 1; valid && i < size; i++) {
        valid = (text->at[i] & 0xc0) == 0x80;
        code = code << 6 | (text->at[i] & 0x3f);
    }
    valid = valid && code >= smallest[size] && is_scalar(code);
    *text = span_from(*text, valid ? size : 1);
    return valid ? code : first;
}

void utf8_add(struct buffer *out, uint32_t code)
{
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    if (!is_scalar(code))
        code = UTF8_REPLACEMENT;
    unsigned trailing = 0U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_char(out, (char)(lead[trailing] | code >> (6 * trailing)));
    while (trailing-- > 0)
        buffer_add_char(out, (char)(0x80 | ((code >> (6 * trailing)) & 0x3f)));
}

size_t utf8_char_width(uint32_t code)
{
    if (code >= 0x300 && code <= 0x36f)
        return 0; /* Combining marks. */
    bool wide = (code >= 0x1100 && code <= 0x115f) || (code >= 0x2e80 && code <= 0xd7a3) ||
                (code >= 0xf900 && code <= 0xfaff) || (code >= 0xff00 && code <= 0xff60) ||
                code >= 0x1f300;
    return wide ? 2 : 1;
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
    span_take(&text, "\xef\xbb\xbf");
    return text;
}
