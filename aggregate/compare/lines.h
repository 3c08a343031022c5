/* Where a function is in its source, and which of its lines grew. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_LINES_H
#define FLAMEFOLD_AGGREGATE_COMPARE_LINES_H

#include "aggregate/compare/changes.h"

struct line_change {
    uint32_t lines[SIDES]; /* That of the base is 0 if no line there matches. */
    struct change change;
};

/* NULL and 0 if it is not known. */
struct source_start {
    const char *file;
    uint32_t line;
};

struct source_lines {
    /* Where it starts in the head, or if it is gone, in the base. NULL and 0 if that is not known.
     */
    const char *file;
    uint32_t line;
    ARRAY(struct line_change) grown; /* Most first. The caller frees them. */
    struct source_start starts[SIDES];
    bool is_linkable; /* Commits are compared, and `file` is one of the head's own. */
};

/* Where a function starts on each side. Of several with its name, it is the one that changed most
 * in the direction of `growth`. */
void lines_find_starts(const struct changes *changes, uint32_t function, double growth,
                       struct source_start starts[SIDES]);

/* Lists the lines that hold a good part of `change`, if that is growth. */
struct source_lines lines_compare(const struct changes *changes, uint32_t function,
                                  struct change change);

#endif
