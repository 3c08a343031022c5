/* A borrowed run of bytes, which need not end in NUL, and the parsing of text held in one. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_SPAN_H
#define FLAMEFOLD_AGGREGATE_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *at;
    size_t size;
};

/* Arguments for "%.*s" that quote a span, or the start of a long one, in a message. */
#define SPAN_QUOTED(span) (int)((span).size < 80 ? (span).size : 80), (span).size ? (span).at : ""

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

/* The first `size` bytes, and what follows them. `size` must not pass the end. */
static inline struct span span_head(struct span span, size_t size)
{
    return (struct span){span.at, size};
}

static inline struct span span_from(struct span span, size_t size)
{
    return size ? (struct span){span.at + size, span.size - size} : span;
}

static inline bool span_starts(struct span span, const char *prefix)
{
    size_t size = strlen(prefix);
    return span.size >= size && (!size || memcmp(span.at, prefix, size) == 0);
}

static inline bool span_is(struct span span, const char *text)
{
    return span.size == strlen(text) && span_starts(span, text);
}

static inline bool span_ends(struct span span, const char *suffix)
{
    size_t size = strlen(suffix);
    return span.size >= size && span_starts(span_from(span, span.size - size), suffix);
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* An ASCII letter, digit or underscore. */
static inline bool is_word(char c)
{
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* The value of a digit in any base up to 16, or 16 for another character. */
static inline unsigned digit_value(char c)
{
    /* Without branches, which the digits of an address would defeat. */
    unsigned decimal = (unsigned)(c - '0'), letter = (unsigned)((c | 0x20) - 'a');
    return 16 + (decimal < 10) * (decimal - 16) + (letter < 6) * (letter - 6);
}

bool span_equal(struct span a, struct span b);
bool span_has(struct span span, const char *part);

/* True if every byte is one of `set`; true of an empty span. */
bool span_only(struct span span, const char *set);

/* True if the span is, or starts with, any string of a list that ends in NULL. */
bool span_is_any(struct span span, const char *const *texts);
bool span_starts_any(struct span span, const char *const *prefixes);

struct span span_trim(struct span span);

/* What follows the last '/', or all of it. */
struct span span_basename(struct span path);

/* Each removes something from `*span` and returns true, or leaves it alone and returns false. */
static inline bool span_take(struct span *span, const char *prefix)
{
    if (!span_starts(*span, prefix))
        return false;
    *span = span_from(*span, strlen(prefix));
    return true;
}

static inline bool span_take_suffix(struct span *span, const char *suffix)
{
    if (!span_ends(*span, suffix))
        return false;
    span->size -= strlen(suffix);
    return true;
}
bool span_take_number(struct span *span, unsigned base, uint64_t *value); /* False on overflow. */

/* Removes and returns what precedes the first `separator`, which goes too; all if there is none. */
struct span span_split(struct span *span, char separator);

/* Splits around the last `separator`. False if there is none. */
bool span_split_last(struct span span, const char *separator, struct span *before,
                     struct span *after);

/* Of a span that ends in ')', the end of it from the matching '('. Empty if there is none. */
struct span span_last_parentheses(struct span span);

/* Removes and returns the next run of bytes that are not white space. */
struct span span_word(struct span *span);

/* The whole span as an integer: decimal, or hex after 0x. A negative one gives its two's
 * complement, since Java and Python print large addresses that way. */
bool span_to_integer(struct span span, uint64_t *value);

/* The same for one that the span starts with. Returns its length, or 0. */
size_t span_read_integer(struct span span, uint64_t *value);

/* The whole span as decimal digits; or as hex, with or without 0x. */
bool span_to_decimal(struct span span, uint64_t *value);
bool span_to_hex(struct span span, uint64_t *value);

#endif
