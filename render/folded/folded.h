/* Folded stacks: a line for each stack, root first, with ';' between frames, then its weight. */
#ifndef FLAMEFOLD_RENDER_FOLDED_FOLDED_H
#define FLAMEFOLD_RENDER_FOLDED_FOLDED_H

#include <stdio.h>

#include "aggregate/view/view.h"

/* Folded stacks have no escapes, so a reader can take some names for something else. If it would,
 * the first line is EXACT_STACKS. */
struct folded_reading {
    size_t head_size; /* The reader detects the format from the lines that start within this many
                         bytes. */
    bool (*reads_head)(struct span head);
    bool (*reads_frame)(struct span name, bool is_root, bool is_leaf);
};

/* Lines are sorted by the bytes of their stacks. Write errors are left in the stream. */
void folded_write(const struct view *view, const struct folded_reading *reading, FILE *stream);

#endif
