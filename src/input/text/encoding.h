/* Undoes the ways in which editors and shells save text. */
#ifndef FLAMEFOLD_INPUT_TEXT_ENCODING_H
#define FLAMEFOLD_INPUT_TEXT_ENCODING_H

#include "src/input/spool.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* What a text has, anywhere in it. Finding that out takes a pass over the whole. */
struct styling {
    bool has_colours, has_no_break_spaces;
};

struct styling encoding_find_styling(const struct mapped_file *file);

/* Adds the text to `out` without a terminal's colour codes. */
void encoding_remove_colours(struct span text, struct spool *out);

/* Adds it with plain spaces for the no-break ones by which a web page keeps the layout. One that
 * stands between two words, in a line that has plain spaces too, is part of a name and stays. */
void encoding_restore_spaces(struct span text, struct spool *out);

/* Whether the text is UTF-16, or ends its lines with a bare CR. CRLF is left for the readers, which
 * trim each line. */
bool encoding_needs_converting(struct span text);

/* Adds such a text to `out` as UTF-8 with LF. If it fails, it has added nothing. */
bool encoding_convert(struct span text, struct spool *out, struct error *err);

#endif
