/* `compare --merge`: one result from the folders that shards wrote. It needs no repository. */
#ifndef FLAMEFOLD_CLI_COMMITS_MERGING_H
#define FLAMEFOLD_CLI_COMMITS_MERGING_H

#include "src/cli/job.h"

bool merging_run(struct job *job, struct error *err);

#endif
