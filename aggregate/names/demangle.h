/* From the linker's names to the programmer's, in each of the styles of name. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_DEMANGLE_H
#define FLAMEFOLD_AGGREGATE_NAMES_DEMANGLE_H

#include "aggregate/base/buffer.h"

enum name_style { NAMES_SHORT, NAMES_FULL, NAMES_RAW };

/* Appends `raw` in the style NAMES_SHORT or NAMES_FULL. A name that is not mangled is shortened
 * all the same, since some inputs hold demangled names. */
void demangle_name(const char *raw, enum name_style style, struct buffer *out);

/* Appends the short name that version 0.1.0 gave it. */
void demangle_former_name(const char *raw, struct buffer *out);

#endif
