/* Unwinding on other threads than the symbolizer's. symbolizer.h has the rest of its interface. */
#ifndef FLAMEFOLD_SYMBOLIZE_UNWIND_SCOUT_H
#define FLAMEFOLD_SYMBOLIZE_UNWIND_SCOUT_H

#include "src/symbolize/processes/processes.h"
#include "src/symbolize/unwind/unwinder.h"

struct scout *scout_for(struct unwinder *leader, const struct processes *processes);

#endif
