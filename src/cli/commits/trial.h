/* One benchmark between two builds: its settings, its runs on disk, and their judgement. */
#ifndef FLAMEFOLD_CLI_COMMITS_TRIAL_H
#define FLAMEFOLD_CLI_COMMITS_TRIAL_H

#include "src/cli/commits/build.h"
#include "src/cli/commits/touching.h"
#include "src/cli/judging.h"

/* It must not move. */
struct trial {
    struct benchmark *benchmark;
    struct settings settings;
    struct job job;
    const char *home; /* Holds its folder of runs. Set by trial_record(), or else by the caller. */
    enum command_failure failures[SIDES];
    struct judgement judgement;
    bool is_judged;
    struct buffer graph;
};

/* `comparisons` share the chance of a false alarm. trial_close() is needed either way. */
bool trial_open(struct trial *trial, struct benchmark *benchmark, size_t comparisons,
                struct error *err);
void trial_close(struct trial *trial);

/* Within a home, such as "bench-parse/base". */
const char *trial_folder(struct trial *trial, enum side side);

/* Records the pairs. A command that fails is no error: it sets `failures`, and `err` says how. */
bool trial_record(struct trial *trial, struct workspace *workspace, const char *command,
                  const struct build *const builds[SIDES], struct error *err);

static inline bool trial_has_failed(const struct trial *trial)
{
    return trial->failures[BASE] || trial->failures[HEAD];
}

/* Judges the runs, and gives the benchmark its comparison. `changes` tell what was touched, or if
 * they are NULL the benchmark's sources do. */
bool trial_judge(struct trial *trial, const char *const labels[SIDES],
                 const struct change_set *changes, struct error *err);

#endif
