/* `compare BASE [HEAD]`: builds the two commits, and measures every benchmark between them. */
#ifndef FLAMEFOLD_CLI_COMMITS_COMPARING_H
#define FLAMEFOLD_CLI_COMMITS_COMPARING_H

#include "src/cli/job.h"

bool comparing_run(struct job *job, struct error *err);

#endif
