/* The readers for Linux's perf.data and for simpleperf's dialect of it. */
#ifndef FLAMEFOLD_INPUT_PERF_PERF_DATA_H
#define FLAMEFOLD_INPUT_PERF_PERF_DATA_H

#include "src/input/reading.h"

bool perf_data_probe(struct span head);
bool perf_data_read(struct reading *reading, struct error *err);

/* This probe needs the whole file, not just its head. */
bool perf_data_probe_simpleperf(struct span file);
bool perf_data_read_simpleperf(struct reading *reading, struct error *err);

#endif
