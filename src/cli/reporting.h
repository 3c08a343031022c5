/* Writing the report on one profile, in any of its forms: the work of report, and the end of run.
 */
#ifndef FLAMEFOLD_CLI_REPORTING_H
#define FLAMEFOLD_CLI_REPORTING_H

#include "src/cli/job.h"

/* Writes the job's profile to its output, and sets its status by the checks. Unless `headline` is
 * NULL, the report's is then written to that path too. */
bool reporting_write(struct job *job, const char *headline, struct error *err);

#endif
