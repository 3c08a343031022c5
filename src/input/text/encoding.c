#include "src/input/text/encoding.h"

#include <errno.h>
#include <iconv.h>

#include "aggregate/base/utf8.h"
#include "src/input/reading.h"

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

/* Adds UTF-8 with LF for each line end, and without the marks that joining files leaves in them.
 * `*after_cr` carries a CR at the end of one block over to the next. */
static void add_plain_block(char *block, size_t size, bool *after_cr, struct spool *out)
{
    size_t kept = 0;
    for (struct span rest = {block, size}; rest.size;) {
        if (span_take(&rest, UTF8_MARK))
            continue;
        char byte = rest.at[0];
        rest = span_from(rest, 1);
        if (byte != '\n' || !*after_cr)
            block[kept++] = (char)(byte == '\r' ? '\n' : byte);
        *after_cr = byte == '\r';
    }
    spool_add(out, block, kept);
}

/* Half of a surrogate pair becomes U+FFFD, and an odd byte at the end is left out. */
static bool convert_utf16(struct span text, const char *encoding, struct spool *out,
                          struct error *err)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return fail(err, "iconv cannot read %s: %s", encoding, strerror(errno));
    char block[BLOCK], *next = (char *)text.at;
    bool after_cr = false;
    for (size_t left = text.size / 2 * 2; left;) {
        char *end = block;
        size_t room = sizeof block;
        bool is_stuck = iconv(converter, &next, &left, &end, &room) == (size_t)-1 && errno != E2BIG;
        add_plain_block(block, sizeof block - room, &after_cr, out);
        if (is_stuck) {
            spool_add(out, "\ufffd", strlen("\ufffd"));
            after_cr = false;
            next += 2;
            left -= 2;
        }
    }
    iconv_close(converter);
    return true;
}

static bool take_colour_code(struct span *text)
{
    struct span rest = *text;
    if (span_take(text, "\033(B")) /* A part of how tput resets the colour. */
        return true;
    if (!span_take(&rest, "\033["))
        return false;
    while (rest.size && (is_digit(rest.at[0]) || rest.at[0] == ';' || rest.at[0] == ':'))
        rest = span_from(rest, 1);
    if (!span_take(&rest, "m") && !span_take(&rest, "K"))
        return false;
    *text = rest;
    return true;
}

static const char *find(struct span text, const char *part)
{
    return text.size ? memmem(text.at, text.size, part, strlen(part)) : NULL;
}

/* Both start with a byte that is rare, which memchr() passes over far faster than memmem(). */
static bool block_has(struct span block, const char *part)
{
    return memchr(block.at, part[0], block.size) && find(block, part);
}

struct styling encoding_find_styling(const struct mapped_file *file)
{
    struct styling styling = {0};
    size_t released = 0;
    for (size_t at = 0; at < file->bytes.size; at += BLOCK) {
        struct span block = span_from(file->bytes, at);
        block.size = block.size <= BLOCK ? block.size : BLOCK + 1;
        styling.has_colours |= block_has(block, "\033[");
        styling.has_no_break_spaces |= block_has(block, NO_BREAK_SPACE);
        reading_release(file, block.at, &released);
    }
    return styling;
}

void encoding_remove_colours(struct span text, struct spool *out)
{
    while (text.size) {
        if (take_colour_code(&text))
            continue;
        size_t most = text.size < BLOCK ? text.size : BLOCK;
        const char *next = memchr(text.at + 1, '\033', most - 1);
        size_t plain = next ? (size_t)(next - text.at) : most;
        spool_add(out, text.at, plain);
        text = span_from(text, plain);
    }
}

static void restore_spaces_of_line(struct span line, struct spool *out)
{
    bool has_plain_spaces = span_has(line, " ");
    for (const char *found; (found = find(line, NO_BREAK_SPACE));) {
        struct span before = span_head(line, (size_t)(found - line.at));
        line = span_from(line, before.size + strlen(NO_BREAK_SPACE));
        bool is_in_name = has_plain_spaces && before.size && !is_space(found[-1]) && line.size &&
                          !is_space(line.at[0]) && !span_starts(line, NO_BREAK_SPACE) &&
                          !span_only(line, "0123456789. \r");
        spool_add(out, before.at, before.size);
        const char *space = is_in_name ? NO_BREAK_SPACE : " ";
        spool_add(out, space, strlen(space));
    }
    spool_add(out, line.at, line.size);
}

void encoding_restore_spaces(struct span text, struct spool *out)
{
    while (text.size) {
        size_t before = text.size;
        struct span line = span_split(&text, '\n');
        restore_spaces_of_line(line, out);
        spool_add(out, "\n", line.size < before);
    }
}

static const char *utf16_encoding(struct span text)
{
    if (span_starts(text, "\xfe\xff") || has_zeros_at(text, 0))
        return "UTF-16BE";
    return span_starts(text, "\xff\xfe") || has_zeros_at(text, 1) ? "UTF-16LE" : NULL;
}

bool encoding_needs_converting(struct span text)
{
    struct span head = span_head(text, text.size < SAMPLED_BYTES ? text.size : SAMPLED_BYTES);
    return utf16_encoding(text) || (span_has(head, "\r") && !span_has(head, "\n"));
}

bool encoding_convert(struct span text, struct spool *out, struct error *err)
{
    const char *encoding = utf16_encoding(text);
    if (encoding)
        return convert_utf16(text, encoding, out, err);
    while (text.size) {
        size_t before = text.size;
        struct span line = span_split(&text, '\r');
        spool_add(out, line.at, line.size);
        spool_add(out, "\n", line.size < before);
    }
    return true;
}
