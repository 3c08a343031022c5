/* The one error convention: a function that can fail returns false and fills in a struct error.
 * The failing code says what and where; each caller may put what it knows in front. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_ERROR_H
#define FLAMEFOLD_AGGREGATE_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

struct error {
    char text[2048]; /* One line. It may quote the input, so escape it for display. */
};

PRINTF_LIKE(2) void error_set(struct error *err, const char *format, ...);
PRINTF_LIKE(2) void error_prefix(struct error *err, const char *format, ...);

/* Both are false, so that `return fail(err, ...)` reports and returns in one step. */
#define fail(err, ...) (error_set(err, __VA_ARGS__), false)
#define fail_within(err, ...) (error_prefix(err, __VA_ARGS__), false)

#endif
