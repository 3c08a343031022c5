/* Which of the functions in some runs the commits touched, and so whether a finding is in the
 * change itself. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_SOURCES_H
#define FLAMEFOLD_AGGREGATE_COMMITS_SOURCES_H

#include "aggregate/compare/comparison.h"

struct touched_function {
    uint32_t start_line, edited_line; /* The second is the first that was added, or removed. */
};

/* A file in one side's checkout. */
struct source_file {
    enum side side;
    const char *recorded; /* As the runs name it. */
    const char *path;     /* From the top of the repository. */
    bool is_generated;    /* The build made it, so no commit shows whether it changed. */
    bool is_linkable; /* The repository's web pages show it, which they do not for a submodule. */
    uint32_t edited_line; /* The first in the file, or 0. */
    ARRAY(struct touched_function) touched;
};

struct sources {
    struct source_file *items;
    size_t count, capacity;
};

/* Sets the `touch` of every finding that is located, and turns its file into a path in the
 * repository. The texts of `sources` must outlive the comparison. */
void sources_explain(const struct sources *sources, struct comparison *comparison);

void sources_free(struct sources *sources);

#endif
