/* The reader for what DTrace prints of an aggregation whose keys are stacks. */
#ifndef FLAMEFOLD_INPUT_TRACERS_DTRACE_H
#define FLAMEFOLD_INPUT_TRACERS_DTRACE_H

#include "src/input/reading.h"

bool dtrace_probe(struct span head);
bool dtrace_read(struct reading *reading, struct error *err);

/* Whether `line`, a number with its white space, is the first key of DTrace's output and so no line
 * number. `text` is what follows it. */
bool dtrace_starts_with_key(struct span line, struct span text);

#endif
