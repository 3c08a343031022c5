/* The lines of a perf-PID.map, and which of those files is a process's. */
#ifndef FLAMEFOLD_SYMBOLIZE_JIT_PERF_MAP_H
#define FLAMEFOLD_SYMBOLIZE_JIT_PERF_MAP_H

#include "src/symbolize/binaries/context.h"
#include "src/symbolize/processes/maps.h"

struct perf_map_line {
    uint64_t start, size;
    struct span name;
};

/* Removes a line, and returns whether it is "START SIZE name". The last may be half written, as the
 * runtime can be killed. */
bool perf_map_take_line(struct span *text, struct perf_map_line *line);

/* Where the runtime writes it. Interned. */
const char *perf_map_path(const struct symbol_context *context, int32_t pid);

/* In a container a runtime names its map by the pid that it has there, which no record gives.
 * Returns the pid of the only map that lists code within the mapping; of several, `likely` if it is
 * one of them; else 0. */
int32_t perf_map_find_inner_pid(const struct symbol_context *context, const struct mapping *mapping,
                                int32_t likely);

#endif
