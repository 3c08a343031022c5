/* Gets symbols ready before the first sample asks for them, on two cores. It changes no result:
 * which file names which frame is still settled, and reported, when a sample lands there. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_PRELOAD_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_PRELOAD_H

#include "src/symbolize/addresses/resolver.h"

/* Call it once the recording's list of build ids is known. */
void preload_symbols(struct resolver *resolver);

#endif
