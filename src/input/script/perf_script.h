/* The text of `perf script`, with any of its usual fields. */
#ifndef FLAMEFOLD_INPUT_SCRIPT_PERF_SCRIPT_H
#define FLAMEFOLD_INPUT_SCRIPT_PERF_SCRIPT_H

#include "src/input/reading.h"

bool perf_script_probe(struct span head);
bool perf_script_is_as_written(struct span text, struct span line, bool after_blank);
bool perf_script_read(struct reading *reading, struct error *err);

#endif
