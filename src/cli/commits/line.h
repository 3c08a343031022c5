/* A line of first parents, as `history` and `bisect` go by. */
#ifndef FLAMEFOLD_CLI_COMMITS_LINE_H
#define FLAMEFOLD_CLI_COMMITS_LINE_H

#include "aggregate/commits/measurement.h"
#include "src/git/git.h"

struct line {
    struct commit *items; /* The oldest first. The caller frees them. */
    size_t count, capacity;
};

/* Adds the commits of a range. Their texts are interned in the git's. */
bool line_extend(struct line *line, const struct git *git, const char *range, struct error *err);

#endif
