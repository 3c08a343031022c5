/* The feature sections that simpleperf adds to perf.data. A damaged one leaves its
 * cursor overrun. */
#ifndef FLAMEFOLD_INPUT_SIMPLEPERF_SECTIONS_H
#define FLAMEFOLD_INPUT_SIMPLEPERF_SECTIONS_H

#include "aggregate/base/cursor.h"
#include "src/input/perf/events.h"

/* The embedded symbols, in their old and their protobuf layout. */
void simpleperf_read_files(struct perf_events *events, struct cursor *section);
void simpleperf_read_files2(struct perf_events *events, struct cursor *section);

void simpleperf_read_meta_info(struct perf_events *events, struct cursor *section);

#endif
