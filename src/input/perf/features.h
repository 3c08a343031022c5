/* What a perf.data says about itself: in feature sections, or in the records that stand in for
 * them in a pipe. None of it is needed to count samples, so damage only draws a warning. */
#ifndef FLAMEFOLD_INPUT_PERF_FEATURES_H
#define FLAMEFOLD_INPUT_PERF_FEATURES_H

#include "src/input/perf/header.h"
#include "src/input/perf/stream.h"

/* Reads the names of old files and every feature section that is of use. */
void perf_features_read(struct perf_events *events, const struct perf_header *header);

/* Applies a record of the recorder's own, type 64 and up, if it is of use. */
void perf_features_apply_record(struct perf_events *events, const struct perf_record *record);

/* Reads the section of tracepoint formats, where a record or another container holds it. */
void perf_features_read_tracing_data(struct perf_events *events, struct span data);

#endif
