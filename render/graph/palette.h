/* Colours. The hue tells the kind of code and the shade follows from the name alone, so a function
 * looks the same in every graph. templates/graph_frames.js and explorer_words.js follow these
 * rules. */
#ifndef FLAMEFOLD_RENDER_GRAPH_PALETTE_H
#define FLAMEFOLD_RENDER_GRAPH_PALETTE_H

#include "aggregate/view/view.h"

enum paint {
    PAINT_OWN,
    PAINT_LIBRARY,
    PAINT_KERNEL,
    PAINT_JIT,
    PAINT_UNNAMED,
    PAINT_GROUP,
    PAINTS
};

enum { SHADES = 3, INLINED_SHADE = SHADES, MOST_PAINTED_MODULES = 5 };

struct palette {
    const char *name;
    const char *colours[PAINTS][SHADES + 1]; /* The last, paler one is for inlined frames. */
    const char *of_modules[MOST_PAINTED_MODULES][2]; /* Likewise. */
};

/* With no own code, the kinds would make a graph of one colour. The modules that take the most room
 * then get one each, and all others that of a library. */
struct painted_modules {
    const char *names[MOST_PAINTED_MODULES];
    size_t count;
};

struct painted_modules palette_choose_modules(const struct view *view);

/* The palette at `index`, the default first, or NULL past the end. */
const struct palette *palette_at(size_t index);

/* `function` is NULL for the frame that stands for everything. */
enum paint paint_of(const struct shown_function *function);
const char *palette_colour(const struct palette *palette, const struct painted_modules *modules,
                           const struct shown_function *function, bool inlined);

#endif
