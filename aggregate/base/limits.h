/* An input past one of these limits is refused. No real profile comes near them. docs/limits.md
 * lists them for users. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_LIMITS_H
#define FLAMEFOLD_AGGREGATE_BASE_LIMITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "aggregate/base/error.h"

enum {
    DEEPEST_STACK = 1000000,
    MOST_EVENTS = 8192,      /* A kernel has about 2,000 tracepoints. */
    MOST_INLINED = 1000,     /* At one location of a pprof file. */
    LONGEST_TEXT = 1 << 20,  /* Of a name or a path, in bytes. */
    LONGEST_LINE = 64 << 20, /* Of a folded stack, or of perf script. */
    /* Decompressed data may be this large, or this many times its compressed size. */
    ALWAYS_INFLATED = 256 << 20,
    HIGHEST_INFLATION = 500,
    /* A saved stack has one event, but pprof makes it spell out two zeros for each of the others.
     * This many pairs stay below ALWAYS_INFLATED. */
    MOST_SAVED_PADDING = 100000000,
    /* It spells out each stack too. A saved profile may have this many frames in all, or this many
     * for each node of its tree. */
    ALWAYS_SAVED_FRAMES = 100000000,
    MOST_SAVED_FRAMES_OF_A_NODE = 1000,
};

static inline bool events_are_within_limit(size_t count, struct error *err)
{
    return count <= MOST_EVENTS ||
           fail(err, "it has more events than the limit of %d", MOST_EVENTS);
}

static inline bool inflation_is_excessive(uint64_t plain, uint64_t packed)
{
    return plain > ALWAYS_INFLATED && plain / HIGHEST_INFLATION > packed;
}

#define EXCESSIVE_INFLATION                                                                        \
    "it decompresses to over 256 MiB and 500 times its size, which no real profile does"

#endif
