/* From the linker's names to the programmer's, for C++ and Rust. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_DEMANGLE_H
#define FLAMEFOLD_AGGREGATE_NAMES_DEMANGLE_H

#include "aggregate/base/buffer.h"

enum name_style { NAMES_SHORT, NAMES_FULL, NAMES_RAW };

/* Appends `raw` in the style NAMES_SHORT or NAMES_FULL. A name that is not mangled is shortened
 * all the same, since some inputs hold demangled names. */
void demangle_name(const char *raw, enum name_style style, struct buffer *out);

#endif
