#include "aggregate/base/span.h"

#include <endian.h>

bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (!a.size || memcmp(a.at, b.at, a.size) == 0);
}

bool span_has(struct span span, const char *part)
{
    return span.size && memmem(span.at, span.size, part, strlen(part));
}

bool span_only(struct span span, const char *set)
{
    for (size_t i = 0; i < span.size; i++)
        if (!span.at[i] || !strchr(set, span.at[i]))
            return false;
    return true;
}

/* Rules out most texts of a list without measuring them. */
static bool may_start(struct span span, const char *text)
{
    return !text[0] || (span.size && span.at[0] == text[0]);
}

bool span_is_any(struct span span, const char *const *texts)
{
    for (; *texts; texts++)
        if (may_start(span, *texts) && span_is(span, *texts))
            return true;
    return false;
}

bool span_starts_any(struct span span, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (may_start(span, *prefixes) && span_starts(span, *prefixes))
            return true;
    return false;
}

struct span span_trim(struct span span)
{
    while (span.size && is_space(span.at[0]))
        span = span_from(span, 1);
    while (span.size && is_space(span.at[span.size - 1]))
        span.size--;
    return span;
}

struct span span_basename(struct span path)
{
    struct span directory, name;
    return span_split_last(path, "/", &directory, &name) ? name : path;
}

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Appends to `*number` the decimal digits that eight bytes start with, and returns how many. */
static size_t append_digits_of_word(const char *bytes, uint64_t *number)
{
    static const uint64_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    word = le64toh(word) ^ EACH_BYTE('0');
    uint64_t others = (word | (word + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
    size_t count = others ? (size_t)__builtin_ctzll(others) / 8 : 8;
    if (!count)
        return 0;
    /* Neighbours are joined into numbers of two digits, then four, then eight. */
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *number = *number * tens[count] + (uint32_t)(word * 10000 + (word >> 32));
    return count;
}

/* Returns how many bytes the number that `text` starts with takes; 0 for none, or one too large. */
static inline size_t read_number(struct span text, unsigned base, uint64_t *value)
{
    uint64_t number = 0;
    size_t used = 0;
    /* Traces hold millions of decimal addresses. Sixteen digits cannot overflow. */
    for (size_t word = 0; base == 10 && word < 2 && used == 8 * word && text.size >= used + 8;
         word++)
        used += append_digits_of_word(text.at + used, &number);
    for (unsigned digit; used < text.size && (digit = digit_value(text.at[used])) < base; used++)
        if (__builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return 0;
    if (used)
        *value = number;
    return used;
}

bool span_take_number(struct span *span, unsigned base, uint64_t *value)
{
    size_t used = read_number(*span, base, value);
    *span = span_from(*span, used);
    return used;
}

struct span span_split(struct span *span, char separator)
{
    const char *found = span->size ? memchr(span->at, separator, span->size) : NULL;
    struct span head = found ? span_head(*span, (size_t)(found - span->at)) : *span;
    *span = span_from(*span, head.size + (found != NULL));
    return head;
}

bool span_split_last(struct span span, const char *separator, struct span *before,
                     struct span *after)
{
    for (size_t at = span.size; at-- > 0;) {
        if (span.at[at] == separator[0] && span_starts(span_from(span, at), separator)) {
            *before = span_head(span, at);
            *after = span_from(span, at + strlen(separator));
            return true;
        }
    }
    return false;
}

struct span span_last_parentheses(struct span span)
{
    size_t depth = 0;
    for (size_t at = span_ends(span, ")") ? span.size : 0; at-- > 0;) {
        depth += span.at[at] == ')';
        depth -= span.at[at] == '(';
        if (!depth)
            return span_from(span, at);
    }
    return (struct span){0};
}

/* Whether any of eight bytes is a space or a control character. */
static bool may_hold_space(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return (word - EACH_BYTE(' ' + 1)) & ~word & EACH_BYTE(0x80);
}

struct span span_word(struct span *span)
{
    while (span->size && is_space(span->at[0]))
        *span = span_from(*span, 1);
    size_t size = 0;
    while (span->size - size >= sizeof(uint64_t) && !may_hold_space(span->at + size))
        size += sizeof(uint64_t);
    while (size < span->size && !is_space(span->at[size]))
        size++;
    struct span word = span_head(*span, size);
    *span = span_from(*span, size);
    return word;
}

static bool take_hex_prefix(struct span *span)
{
    if (span->size < 2 || span->at[0] != '0' || (span->at[1] | 0x20) != 'x')
        return false;
    *span = span_from(*span, 2);
    return true;
}

size_t span_read_integer(struct span span, uint64_t *value)
{
    bool negative = span.size && span.at[0] == '-';
    struct span digits = span_from(span, negative);
    unsigned base = take_hex_prefix(&digits) ? 16 : 10;
    uint64_t magnitude = 0;
    size_t used = read_number(digits, base, &magnitude);
    if (!used || (negative && magnitude > (uint64_t)INT64_MAX + 1))
        return 0;
    *value = negative ? 0 - magnitude : magnitude;
    return span.size - digits.size + used;
}

bool span_to_integer(struct span span, uint64_t *value)
{
    uint64_t number = 0;
    if (!span.size || span_read_integer(span, &number) != span.size)
        return false;
    *value = number;
    return true;
}

bool span_to_decimal(struct span span, uint64_t *value)
{
    return span_take_number(&span, 10, value) && !span.size;
}

bool span_to_hex(struct span span, uint64_t *value)
{
    take_hex_prefix(&span);
    return span_take_number(&span, 16, value) && !span.size;
}
