/* A text, one line at a time. */
#ifndef FLAMEFOLD_INPUT_TEXT_LINES_H
#define FLAMEFOLD_INPUT_TEXT_LINES_H

#include "aggregate/base/error.h"
#include "aggregate/base/limits.h"
#include "aggregate/base/span.h"

struct lines {
    struct span rest;
    size_t number;   /* Of the line last returned. */
    bool terminated; /* That line had its line end, so it was not cut. */
};

static inline struct lines lines_of(struct span text, size_t first_number)
{
    return (struct lines){text, first_number - 1, true};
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
        span_take(line, "\xef\xbb\xbf"); /* Files that were joined each bring their mark. */
        if (line->size) {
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
