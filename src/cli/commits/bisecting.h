/* `bisect GOOD [BAD]`: builds and compares the commits that the search asks for. */
#ifndef FLAMEFOLD_CLI_COMMITS_BISECTING_H
#define FLAMEFOLD_CLI_COMMITS_BISECTING_H

#include "src/cli/job.h"

bool bisecting_run(struct job *job, struct error *err);

#endif
