/* What no real profile comes near, and past which an input is refused. docs/limits.md lists them.
 */
#ifndef FLAMEFOLD_AGGREGATE_BASE_LIMITS_H
#define FLAMEFOLD_AGGREGATE_BASE_LIMITS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    DEEPEST_STACK = 1000000,
    LONGEST_TEXT = 1 << 20,  /* Of a name or a path, in bytes. */
    LONGEST_LINE = 64 << 20, /* Of a folded stack, or of perf script. */
    /* Decompressed data may be this large, or this many times its compressed size. */
    ALWAYS_INFLATED = 256 << 20,
    HIGHEST_INFLATION = 500,
};

static inline bool inflation_is_excessive(uint64_t plain, uint64_t packed)
{
    return plain > ALWAYS_INFLATED && plain / HIGHEST_INFLATION > packed;
}

#define EXCESSIVE_INFLATION                                                                        \
    "it decompresses to over 256 MiB and 500 times its size, which no real profile does"

#endif
