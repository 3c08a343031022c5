/* Folded stacks: a line for each stack, root first, with ';' between frames, then its weight. */
#ifndef FLAMEFOLD_RENDER_FOLDED_FOLDED_H
#define FLAMEFOLD_RENDER_FOLDED_FOLDED_H

#include <stdio.h>

#include "aggregate/view/view.h"

/* Lines are sorted by the bytes of their stacks. Write errors are left in the stream. */
void folded_write(const struct view *view, FILE *stream);

#endif
