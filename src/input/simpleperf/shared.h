/* Conventions that all of simpleperf's formats share. */
#ifndef FLAMEFOLD_INPUT_SIMPLEPERF_SHARED_H
#define FLAMEFOLD_INPUT_SIMPLEPERF_SHARED_H

#include "aggregate/collector.h"

/* Takes a meta_info pair as a fact, if it is one that we show. */
void simpleperf_note_fact(struct collector *collector, struct span key, struct span value);

/* The frame for what simpleperf printed. `symbol` is empty, or its stand-in "file[+1a2b]", if the
 * frame has no name; `path` is "unknown" outside every mapping. */
frame_id simpleperf_frame(struct collector *collector, struct span path, struct span symbol,
                          uint64_t address);

/* Interned, or NULL for simpleperf's "unknown". */
const char *simpleperf_thread_name(struct profile *profile, struct span name);

#endif
