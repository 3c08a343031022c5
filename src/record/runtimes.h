/* node, Python and the JVM tell a profiler the names of their functions only when asked to. This
 * asks them through their own environment variables, and clears away the files that they leave. */
#ifndef FLAMEFOLD_RECORD_RUNTIMES_H
#define FLAMEFOLD_RECORD_RUNTIMES_H

#include <time.h>

#include "aggregate/base/id_list.h"
#include "aggregate/model/profile.h"

/* For one run of a command. All zeros has asked no runtime. */
struct runtimes {
    struct text_list environment; /* Ends in NULL. */
    struct id_list pids;          /* Of the command's processes; for the caller to fill. */
    unsigned asked;               /* A bit for each runtime. */
    bool keeps_maps;              /* The user asked another runtime for them. */
    time_t started;
    struct registry texts;
};

/* Makes `environment` ours with the flags added. A runtime is left alone if that or the text of the
 * `command` already says whether it is to name its functions. */
void runtimes_ask(struct runtimes *runtimes, struct span command);

/* Notes in the profile what was set for the runtimes that ran, and removes their files. The
 * command's `directory` may be NULL for ours. Call it once the profile has its names. */
void runtimes_finish(const struct runtimes *runtimes, struct profile *run, const char *directory,
                     bool has_failed);

void runtimes_free(struct runtimes *runtimes);

#endif
