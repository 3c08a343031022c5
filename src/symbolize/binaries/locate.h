/* Finding the local file that a recorded binary was, and the debug file that goes with it.
 *
 * A wrong name is worse than none, so a file is used only if its build id is the recorded one; or,
 * where none was recorded, if the user pointed to it or it is evidently the very file. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_LOCATE_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_LOCATE_H

#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/binaries/candidates.h"

/* The image, or NULL. Each file that is refused is recorded in the binary's module, and a file that
 * is there but is another build also gets a warning. */
struct image *locate_binary(const struct symbol_context *context, const struct binary *binary);

/* The same, among the given candidates only. */
struct image *locate_among(const struct symbol_context *context, const struct binary *binary,
                           const struct candidates *candidates);

#endif
