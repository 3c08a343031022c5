/* Where a function is in its source, and which of its lines grew. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_LINES_H
#define FLAMEFOLD_AGGREGATE_COMPARE_LINES_H

#include "aggregate/compare/changes.h"

struct line_change {
    uint32_t lines[SIDES]; /* That of the base is 0 if no line there matches. */
    struct change change;
};

struct source_lines {
    /* Where it starts in the head, or if it is gone, in the base. NULL and 0 if that is not known.
     */
    const char *file;
    uint32_t line;
    ARRAY(struct line_change) grown; /* Most first. The caller frees them. */
};

/* Lists the lines that hold a good part of `change`, if that is growth. */
struct source_lines lines_compare(const struct changes *changes, uint32_t function,
                                  struct change change);

#endif
