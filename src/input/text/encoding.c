#include "src/input/text/encoding.h"

#include "aggregate/base/cursor.h"
#include "aggregate/base/utf8.h"

enum { SAMPLED_BYTES = 1 << 16, BLOCK = 1 << 16 };

/* With no mark, UTF-16 shows as ASCII with a zero in every other byte. */
static bool has_zeros_at(struct span text, size_t first)
{
    const size_t sampled = 32;
    for (size_t i = 0; i < sampled && text.size >= sampled; i++)
        if ((text.at[i] == 0) != (i % 2 == first))
            return false;
    return text.size >= sampled;
}

static void convert_utf16(struct cursor units, struct spool *out)
{
    struct buffer block = {0};
    while (units.rest.size >= 2) {
        uint32_t code = cursor_u16(&units);
        struct cursor ahead = units;
        uint32_t next = cursor_u16(&ahead);
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10) + (next & 0x3ff);
            units = ahead;
        }
        if (code != 0xfeff)
            utf8_add(&block, code == '\r' && next != '\n' ? '\n' : code);
        if (block.size >= BLOCK || units.rest.size < 2) {
            spool_add(out, block.bytes, block.size);
            block.size = 0;
        }
    }
    buffer_free(&block);
}

static bool take_colour_code(struct span *text)
{
    struct span rest = *text;
    if (!span_take(&rest, "\033["))
        return false;
    while (rest.size && (is_digit(rest.at[0]) || rest.at[0] == ';'))
        rest = span_from(rest, 1);
    if (!span_take(&rest, "m") && !span_take(&rest, "K"))
        return false;
    *text = rest;
    return true;
}

bool encoding_remove_styling(struct span text, struct spool *out)
{
    static const char no_break_space[] = "\xc2\xa0";
    struct span head = span_head(text, text.size < SAMPLED_BYTES ? text.size : SAMPLED_BYTES);
    if (!span_has(head, no_break_space) && !span_has(head, "\033["))
        return false;
    while (text.size) {
        if (span_take(&text, no_break_space)) {
            spool_add(out, " ", 1);
        } else if (!take_colour_code(&text)) {
            size_t plain = 1;
            while (plain < text.size && plain < BLOCK && text.at[plain] != '\033' &&
                   text.at[plain] != no_break_space[0])
                plain++;
            spool_add(out, text.at, plain);
            text = span_from(text, plain);
        }
    }
    return true;
}

bool encoding_convert(struct span text, struct spool *out)
{
    bool big_endian = span_starts(text, "\xfe\xff") || has_zeros_at(text, 0);
    if (big_endian || span_starts(text, "\xff\xfe") || has_zeros_at(text, 1)) {
        convert_utf16(cursor_over(text, big_endian != host_is_big_endian()), out);
        return true;
    }
    struct span head = span_head(text, text.size < SAMPLED_BYTES ? text.size : SAMPLED_BYTES);
    if (span_has(head, "\n") || !span_has(head, "\r"))
        return false;
    while (text.size) {
        size_t before = text.size;
        struct span line = span_split(&text, '\r');
        spool_add(out, line.at, line.size);
        spool_add(out, "\n", line.size < before);
    }
    return true;
}
