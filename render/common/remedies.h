/* How to get a better recording, in the terms of each toolchain. Each remedy is a clause that
 * starts in lower case and has no full stop, with what is to be typed in backticks. */
#ifndef FLAMEFOLD_RENDER_COMMON_REMEDIES_H
#define FLAMEFOLD_RENDER_COMMON_REMEDIES_H

#include "aggregate/names/toolchain.h"

const char *remedy_for_frame_pointers(enum toolchain toolchain);
const char *remedy_for_debug_info(enum toolchain toolchain);

/* For a runtime whose functions have no names or no frames. */
const char *remedy_for_runtime_names(enum toolchain toolchain);

#endif
