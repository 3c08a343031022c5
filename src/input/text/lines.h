/* A text, one line at a time. */
#ifndef FLAMEFOLD_INPUT_TEXT_LINES_H
#define FLAMEFOLD_INPUT_TEXT_LINES_H

#include "aggregate/base/limits.h"
#include "aggregate/base/utf8.h"

enum { PROBED_BYTES = 1 << 20 };

/* The part of a text that tells its format: the lines that start within PROBED_BYTES. */
static inline struct span text_head(struct span text)
{
    struct span rest = span_from(text, text.size < PROBED_BYTES ? text.size : PROBED_BYTES);
    span_split(&rest, '\n');
    return span_head(text, text.size - rest.size);
}

struct lines {
    struct span rest;
    size_t number;   /* Of the line last returned. */
    struct span raw; /* That line with its white space. */
    bool terminated; /* It had its line end, so it was not cut. */
};

static inline struct lines lines_of(struct span text, size_t first_number)
{
    return (struct lines){.rest = text, .number = first_number - 1, .terminated = true};
}

static inline bool line_is_within_limit(struct span line, size_t number, struct error *err)
{
    return line.size <= LONGEST_LINE ||
           fail(err, "line %zu is longer than the limit of %d bytes", number, LONGEST_LINE);
}

/* Gives the next line that is not blank, without white space at either end. Indentation is among
 * the first things that pasting loses, so no reader relies on it. */
static inline bool lines_next(struct lines *lines, struct span *line)
{
    while (lines->rest.size) {
        size_t before = lines->rest.size;
        struct span raw = span_split(&lines->rest, '\n');
        lines->number++;
        *line = span_trim(raw);
        span_take(line, UTF8_MARK); /* Files that were joined each bring their mark. */
        if (line->size) {
            lines->raw = raw;
            lines->terminated = raw.size < before;
            return true;
        }
    }
    return false;
}

/* Whether `line`, a trimmed line of `text`, starts with a word that is padded as perf script pads
 * an address. An address may have decimal digits only, but no line number is padded so far. */
static inline bool line_starts_with_address(struct span text, struct span line)
{
    enum { ADDRESS_COLUMNS = 16 };
    size_t spaces = 0, start = (size_t)(line.at - text.at);
    while (spaces < start && text.at[start - spaces - 1] == ' ')
        spaces++;
    return spaces + span_word(&line).size >= ADDRESS_COLUMNS && spaces;
}

#endif
