/* The inlined calls, files and lines at an address: from DWARF, or else from Go's own table. */
#ifndef FLAMEFOLD_SYMBOLIZE_ADDRESSES_SOURCE_FRAMES_H
#define FLAMEFOLD_SYMBOLIZE_ADDRESSES_SOURCE_FRAMES_H

#include "src/symbolize/addresses/resolver.h"

/* `function` holds the code, and gets a name here if it has none. Its name need not be interned,
 * but must last as long as the resolver. Returns 0 if the site's image has nothing to add. */
chain_id source_frames_at(struct resolver *resolver, const struct function *function,
                          struct code_site site);

#endif
