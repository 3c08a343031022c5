/* Colours. The hue tells the kind of code and the shade follows from the name alone, so a function
 * looks the same in every graph. templates/graph.js makes the same choices. */
#ifndef FLAMEFOLD_RENDER_GRAPH_PALETTE_H
#define FLAMEFOLD_RENDER_GRAPH_PALETTE_H

#include "aggregate/view/frames.h"

enum paint {
    PAINT_OWN,
    PAINT_LIBRARY,
    PAINT_KERNEL,
    PAINT_JIT,
    PAINT_UNNAMED,
    PAINT_GROUP,
    PAINTS
};

enum { SHADES = 3, INLINED_SHADE = SHADES };

struct palette {
    const char *name;
    const char *colours[PAINTS][SHADES + 1]; /* The last, paler one is for inlined frames. */
};

/* The palette at `index`, the default first, or NULL past the end. */
const struct palette *palette_at(size_t index);

/* `function` is NULL for the frame that stands for everything. */
enum paint paint_of(const struct shown_function *function);
const char *palette_colour(const struct palette *palette, const struct shown_function *function,
                           bool inlined);

#endif
