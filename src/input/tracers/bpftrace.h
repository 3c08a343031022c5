/* The reader for what bpftrace prints of maps whose keys are stacks. */
#ifndef FLAMEFOLD_INPUT_TRACERS_BPFTRACE_H
#define FLAMEFOLD_INPUT_TRACERS_BPFTRACE_H

#include "src/input/reading.h"

bool bpftrace_probe(struct span head);
bool bpftrace_read(struct reading *reading, struct error *err);

#endif
