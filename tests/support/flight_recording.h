/* Makes up small JFR files, with the types that async-profiler and the JDK write. */
#ifndef FLAMEFOLD_TESTS_SUPPORT_FLIGHT_RECORDING_H
#define FLAMEFOLD_TESTS_SUPPORT_FLIGHT_RECORDING_H

#include "tests/support/shell.h"

/* The types that an event can have, with its fields after the time. */
enum flight_event {
    FLIGHT_EXECUTION = 100, /* thread, stack, state */
    FLIGHT_WALL_CLOCK,      /* thread, stack, samples */
    FLIGHT_NEW_TLAB,        /* thread, stack, allocationSize, tlabSize */
    FLIGHT_OUTSIDE_TLAB,    /* thread, stack, allocationSize */
    FLIGHT_ALLOCATION,      /* thread, stack, weight */
    FLIGHT_PARK,            /* thread, stack, duration */
    FLIGHT_FILE_READ,       /* thread, stack */
    FLIGHT_DATA_LOSS,       /* amount */
    FLIGHT_SETTING,         /* id, 'name, 'value */
    FLIGHT_RECORDING,
    FLIGHT_NATIVE, /* thread, stack */
};

/* Adds an event to the events of a chunk. `values` are its time and its fields, with spaces between
 * them: numbers, or text after a ', in which a ~ is a space. A tick is a microsecond.
 *
 * Thread 1 is "main", with the tid 71. State 1 is STATE_DEFAULT, and 2 is STATE_SLEEPING. The
 * stacks are these, root first:
 *     1  shop.Oven.bake:12, and the chunk's own method in line 7
 *     2  shop.Oven.bake:13, read in libc.so.6, and vfs_read in the kernel
 *     3  shop.Oven.bake:14, and truncated */
void flight_add(struct buffer *events, unsigned type, const char *values);

/* Moves the events into a chunk at the end of `file`. It starts at this second, and its own method
 * in shop.Oven has this name. */
void flight_end_chunk(struct buffer *file, struct buffer *events, unsigned second,
                      const char *method);

#endif
