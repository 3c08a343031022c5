#include "aggregate/base/span.h"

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

bool span_is_any(struct span span, const char *const *texts)
{
    for (; *texts; texts++)
        if (span_is(span, *texts))
            return true;
    return false;
}

bool span_starts_any(struct span span, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (span_starts(span, *prefixes))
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

bool span_take_number(struct span *span, unsigned base, uint64_t *value)
{
    uint64_t number = 0;
    size_t used = 0;
    for (unsigned digit; used < span->size && (digit = digit_value(span->at[used])) < base; used++)
        if (__builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return false;
    if (!used)
        return false;
    *span = span_from(*span, used);
    *value = number;
    return true;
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

struct span span_word(struct span *span)
{
    while (span->size && is_space(span->at[0]))
        *span = span_from(*span, 1);
    size_t size = 0;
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

bool span_to_integer(struct span span, uint64_t *value)
{
    bool negative = span.size && span.at[0] == '-';
    span = span_from(span, negative);
    unsigned base = take_hex_prefix(&span) ? 16 : 10;
    uint64_t magnitude;
    if (!span_take_number(&span, base, &magnitude) || span.size)
        return false;
    if (negative && magnitude > (uint64_t)INT64_MAX + 1)
        return false;
    *value = negative ? 0 - magnitude : magnitude;
    return true;
}

bool span_to_hex(struct span span, uint64_t *value)
{
    take_hex_prefix(&span);
    return span_take_number(&span, 16, value) && !span.size;
}
