/* The reader for the text of `simpleperf dump`, whole or in part. */
#ifndef FLAMEFOLD_INPUT_SIMPLEPERF_DUMP_H
#define FLAMEFOLD_INPUT_SIMPLEPERF_DUMP_H

#include "src/input/reading.h"

bool simpleperf_dump_probe(struct span head);
bool simpleperf_dump_read(struct reading *reading, struct error *err);

#endif
