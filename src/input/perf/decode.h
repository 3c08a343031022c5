/* The kernel's record layouts. Errors give the cause; the caller adds the place. */
#ifndef FLAMEFOLD_INPUT_PERF_DECODE_H
#define FLAMEFOLD_INPUT_PERF_DECODE_H

#include "src/input/perf/events.h"
#include "src/input/perf/stream.h"

/* Whether perf_decode() has any use for this type. */
bool perf_is_decoded(uint32_t type);

/* Just the time of a record, or NO_TIME. */
uint64_t perf_record_time(struct perf_events *events, const struct perf_record *raw);

/* Decodes an MMAP or MMAP2 record without applying it. */
struct record perf_decode_mmap(struct perf_events *events, const struct perf_record *raw);

/* Decodes a sample without applying it. False for any other record, or a damaged one. This changes
 * only `parts`, so several threads may call it at once. */
bool perf_peek_at_sample(struct perf_events *events, const struct perf_record *raw,
                         struct sample_parts *parts, struct record *record);

/* Shows a record to the survey without applying it. */
void perf_survey_record(struct perf_events *events, const struct perf_record *raw,
                        struct switch_survey *survey);

/* Decodes a record and applies it to the symbolizer. */
bool perf_decode(struct perf_events *events, const struct perf_record *raw, struct error *err);

#endif
