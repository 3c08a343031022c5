/* Undoes the ways in which editors and shells save text. */
#ifndef FLAMEFOLD_INPUT_TEXT_ENCODING_H
#define FLAMEFOLD_INPUT_TEXT_ENCODING_H

#include "src/input/spool.h"

/* If the start of the text has a terminal's colour codes or a web page's no-break spaces, adds it
 * to `out` without the first and with plain spaces for the second, and returns true. */
bool encoding_remove_styling(struct span text, struct spool *out);

/* Whether the text is UTF-16, or ends its lines with a bare CR. CRLF is left for the readers, which
 * trim each line. */
bool encoding_needs_converting(struct span text);

/* Adds such a text to `out` as UTF-8 with LF. If it fails, it has added nothing. */
bool encoding_convert(struct span text, struct spool *out, struct error *err);

#endif
