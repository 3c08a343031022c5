/* One event of the profile inside a page: its stacks as an SVG has them, and besides those its
 * times, threads and lines. docs/stored-formats.md gives the layout; templates/explorer_data.js and
 * embedded_read.c read it. */
#ifndef FLAMEFOLD_RENDER_STORE_PAGE_PROFILE_H
#define FLAMEFOLD_RENDER_STORE_PAGE_PROFILE_H

#include "aggregate/model/source_text.h"
#include "aggregate/totals/lines.h"
#include "aggregate/view/cells.h"

struct page_function {
    /* In a comparison, how its weights changed. The page's settings give each mark a colour. */
    uint8_t self_mark, total_mark;
    /* Its total weight and samples, or its totals before and after. In a thinned event they are
     * those from before thinning, or 0 if it lost no frame and so the stored stacks give them. */
    uint64_t totals[2];
};

struct page_event {
    const struct view *view;
    struct cells cells;       /* Each `root` is an index into `threads`. */
    struct text_list threads; /* In a comparison, the two sides. */
    struct line_weights lines;
    uint8_t *node_marks; /* NULL outside a comparison. */
    struct page_function *functions;
    bool is_thinned;
};

/* What is left out, to make it smaller. */
struct page_detail {
    uint64_t least_weight; /* Of a line, and of a function that has no frame left. */
    unsigned doublings;    /* Of the buckets' width. */
};

/* Appends the plain bytes. Returns false if they would be past the reader's limits. */
bool page_profile_put(const struct page_event *event, struct page_detail detail,
                      struct source_text source, struct buffer *plain);

#endif
