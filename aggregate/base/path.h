/* Paths, handled as text, since most come from recordings and debug information. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_PATH_H
#define FLAMEFOLD_AGGREGATE_BASE_PATH_H

#include "aggregate/base/registry.h"

/* `directory`/`path`, interned in `texts`, with "." and ".." resolved so that the result stays
 * below `directory`. An empty directory is the root. */
const char *path_below(struct registry *texts, struct span directory, struct span path);

/* What precedes the last '/': empty for a file in the root, "." if there is no '/'. */
struct span path_directory(struct span path);

/* Whether what follows the last '.' is in a list that ends in NULL. */
bool path_has_ending(struct span path, const char *const *endings);

/* $TMPDIR, or /tmp. */
const char *path_for_temporaries(void);

#endif
