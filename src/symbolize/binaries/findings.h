/* Tells the user what a binary's file gave when it was asked, so that `info` claims no more than
 * that. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_FINDINGS_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_FINDINGS_H

#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/binaries/context.h"

/* The image has a name for an address; or it has none; or it has no inlined calls or lines there.
 */
void findings_name(const struct symbol_context *context, struct binary *binary,
                   struct image *image);
void findings_no_name(const struct symbol_context *context, struct binary *binary,
                      struct image *image);
void findings_no_source(const struct symbol_context *context, struct binary *binary,
                        struct image *image, uint64_t address);

#endif
