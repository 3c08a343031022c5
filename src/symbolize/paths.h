/* Paths that come from recordings and debug information, handled as text. */
#ifndef FLAMEFOLD_SYMBOLIZE_PATHS_H
#define FLAMEFOLD_SYMBOLIZE_PATHS_H

#include "aggregate/profile.h"

/* `directory`/`path`, interned, with "." and ".." resolved so that the result stays below
 * `directory`. An empty directory is the root. */
const char *path_below(struct profile *profile, struct span directory, struct span path);

/* What precedes the last '/': empty for a file in the root, "." if there is no '/'. */
struct span path_directory(struct span path);

#endif
