/* `bisect GOOD [BAD]`: finds the range, searches it for each benchmark, and writes the result. */
#ifndef FLAMEFOLD_CLI_COMMITS_BISECTING_H
#define FLAMEFOLD_CLI_COMMITS_BISECTING_H

#include "src/cli/job.h"

bool bisecting_run(struct job *job, struct error *err);

#endif
