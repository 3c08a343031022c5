/* The profile inside an SVG, which serves both its script and our reader. docs/stored-formats.md
 * gives the layout; templates/stacks.js is a second reader of it. */
#ifndef FLAMEFOLD_RENDER_STORE_EMBEDDED_H
#define FLAMEFOLD_RENDER_STORE_EMBEDDED_H

#include "aggregate/base/limits.h"
#include "aggregate/collect/collector.h"
#include "aggregate/view/view.h"

/* An SVG has the first version. A page has the second, which page_profile.h writes. */
enum { EMBEDDED_VERSION = 1, EMBEDDED_PAGE_VERSION = 2 };

/* The deepest stack, below the frames of its groups, of its wait and of its truncation. */
enum { DEEPEST_EMBEDDED = DEEPEST_STACK + MOST_GROUPS + 2 };

/* The element's start tag, up to its version number. */
#define EMBEDDED_OPENER "<metadata id=\"flamefold-profile\" data-version=\""

/* Appends the element. Frames that weigh less than `least_weight` are merged into their callers,
 * and the profile is then marked as pruned. Returns false, and appends nothing, if it would be past
 * the reader's limits. */
bool embedded_write(const struct view *view, uint64_t least_weight, struct buffer *out);

/* Where embedded_put_stacks() put things. The caller frees both arrays. */
struct embedded_numbers {
    uint32_t *of_node;     /* The stored node that has its weight, from 1; or 0 for the top. */
    uint32_t *of_function; /* Its place in the stored list, from 1; or 0 if it was pruned. */
    /* For the caller to set, if the view has been pruned already: by function, whether to list it
     * even with no frame. */
    const bool *is_listed;
};

/* The parts of embedded_write(): the plain bytes, and those compressed, in base64. `numbers` may be
 * NULL. */
bool embedded_put_stacks(const struct view *view, uint64_t least_weight, struct buffer *plain,
                         struct embedded_numbers *numbers);
void embedded_put_text(struct buffer *plain, const char *text);
void embedded_put_packed(struct span plain, struct buffer *out);

/* Reads the element, which `text` starts with. */
bool embedded_read(struct span text, struct collector *collector, struct error *err);

#endif
