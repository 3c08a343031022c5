/* UTF-8, one character at a time. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_UTF8_H
#define FLAMEFOLD_AGGREGATE_BASE_UTF8_H

#include "aggregate/base/buffer.h"

enum { UTF8_REPLACEMENT = 0xfffd };

/* The byte-order mark. */
#define UTF8_MARK "\xef\xbb\xbf"

/* Removes the first character of a non-empty text and returns its code point. A byte that starts
 * no valid sequence is taken as Latin-1, the likeliest meaning, so distinct names stay distinct. */
uint32_t utf8_take(struct span *text);

/* Appends a code point; U+FFFD if it is a surrogate or out of range. */
void utf8_add(struct buffer *out, uint32_t code);

/* How many columns of a fixed-width font a character, or a text, takes. */
size_t utf8_char_width(uint32_t code);
size_t utf8_width(struct span text);

/* The text without a byte-order mark. */
struct span utf8_skip_mark(struct span text);

bool utf8_is_ascii(struct span text);

#endif
