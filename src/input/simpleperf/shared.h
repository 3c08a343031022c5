/* Conventions that all of simpleperf's formats share. */
#ifndef FLAMEFOLD_INPUT_SIMPLEPERF_SHARED_H
#define FLAMEFOLD_INPUT_SIMPLEPERF_SHARED_H

#include "src/input/record_log.h"

/* Takes a meta_info pair as a fact, if it is one that we show. */
void simpleperf_note_fact(struct reading *reading, struct span key, struct span value);

/* Gives the symbolizer the symbols of one file, and frees their array. */
void simpleperf_embed(struct reading *reading, struct symbols_record *file);

/* The frame for what simpleperf printed. `symbol` is empty, or its stand-in "file[+1a2b]", if the
 * frame has no name; `path` is "unknown" outside every mapping. */
location_id simpleperf_frame(struct collector *collector, struct span path, struct span symbol,
                             uint64_t address);

/* Interned, or NULL for simpleperf's "unknown". */
const char *simpleperf_thread_name(struct profile *profile, struct span name);

/* For the formats that hold names, whose samples are not in time order. Each logs what the
 * scheduler must hear of, and does nothing unless the recording was made with --trace-offcpu. */
void simpleperf_log_sample(const struct reading *reading, struct record_log *log,
                           const struct sample_origin *origin, struct frame_span stack);
void simpleperf_log_switch(const struct reading *reading, struct record_log *log, int32_t tid,
                           uint64_t time, bool out);

#endif
