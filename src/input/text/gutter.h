/* The line numbers that come along when text is copied from a code browser. */
#ifndef FLAMEFOLD_INPUT_TEXT_GUTTER_H
#define FLAMEFOLD_INPUT_TEXT_GUTTER_H

#include "src/input/spool.h"

/* If the lines are numbered, adds the text to `out` without the numbers and returns true. Numbers
 * may start each line, or stand between the tokens of lines that were run together. */
bool gutter_remove(struct span text, struct spool *out);

/* Whether a line is several numbered ones that were run together. */
bool gutter_runs_through(struct span line);

#endif
