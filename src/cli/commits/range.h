/* What the repository says of the two commits of `compare`, and of those between them. */
#ifndef FLAMEFOLD_CLI_COMMITS_RANGE_H
#define FLAMEFOLD_CLI_COMMITS_RANGE_H

#include "src/cli/commits/workspace.h"

#define WORKING_TREE "the working tree"

/* Sets the suite's commits, edits, labels and address, from the command's arguments. */
bool range_resolve(const struct workspace *workspace, struct suite *suite, struct error *err);

/* Gives every benchmark the Perf-Accept trailers as options, and notes what is odd in the range. */
bool range_read(const struct git *git, struct suite *suite, struct error *err);

#endif
