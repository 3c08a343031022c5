/* The fields that perf script prints after the name of a scheduler or page event. */
#ifndef FLAMEFOLD_INPUT_SCRIPT_PAYLOAD_H
#define FLAMEFOLD_INPUT_SCRIPT_PAYLOAD_H

#include "aggregate/collect/scheduler.h"

/* Fills in `fields`, whose kind is set, and marks it decoded if the text holds all that
 * is needed. */
void payload_parse(struct span text, struct profile *profile, struct trace_fields *fields);

/* What follows PERF_RECORD_SWITCH, as in "OUT preempt  next pid/tid: 15/15". */
struct switch_record payload_parse_switch(struct span text, int32_t cpu);

#endif
