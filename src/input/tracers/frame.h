/* What the frames that bpftrace and DTrace print have in common. */
#ifndef FLAMEFOLD_INPUT_TRACERS_FRAME_H
#define FLAMEFOLD_INPUT_TRACERS_FRAME_H

#include "aggregate/collect/collector.h"

/* Removes a "+38" or "+0x26" from the end, and returns whether there was one. */
bool tracer_take_offset(struct span *symbol);

/* Whether it is what is printed for code with no name, as in 0x7f12a0. */
bool tracer_is_address(struct span symbol);

/* The location of a symbol with no offset, or of an address. `function` lacks only its name. */
location_id tracer_locate(struct collector *collector, struct span symbol, struct function function,
                          struct location location);

#endif
