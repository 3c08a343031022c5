/* The flame graph: one SVG that is complete without its script and styles, zooms and searches with
 * them, and carries its own profile. */
#ifndef FLAMEFOLD_RENDER_GRAPH_SVG_H
#define FLAMEFOLD_RENDER_GRAPH_SVG_H

#include "aggregate/compare/comparison.h"
#include "render/common/template.h"
#include "render/graph/palette.h"

struct graph_options {
    const char *title, *subtitle; /* NULL for the default, and for none. */
    size_t width, max_height;     /* In pixels. */
    double min_width;
    size_t max_size; /* In bytes. */
    size_t jobs;     /* How many threads may work at once. */
    const struct palette *palette;
    bool icicle, reverse, no_embed;
    bool is_still; /* It gets no script. */
};

struct graph_options graph_default_options(void);

struct svg {
    struct buffer *bytes; /* The caller sets this, and the file is appended to it. */
    bool lacks_script;    /* `max_size` left no room for it. */
};

/* The view must have some weight, and must not be reversed. There is no XML declaration, so the
 * result can stand inside HTML. Fails only if `max_size` leaves no room for the header and one
 * frame. */
bool svg_write(const struct view *view, const struct graph_options *options,
               const struct templates *templates, struct svg *svg, struct error *err);

/* For a view with no weight: only the heading, and why there is nothing to draw. */
void svg_write_empty(const struct view *view, const struct graph_options *options,
                     struct buffer *out);

/* As svg_write(), for a differential graph, which holds no profile. */
bool svg_write_comparison(const struct comparison *comparison, const struct graph_options *options,
                          const struct templates *templates, struct svg *svg, struct error *err);

#endif
