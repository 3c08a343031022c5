/* Where commits are built and run: the user's repository, a scratch directory, and a log of what
 * the commands print. While it is open, a signal that ends us is held back until all is removed. */
#ifndef FLAMEFOLD_CLI_COMMITS_WORKSPACE_H
#define FLAMEFOLD_CLI_COMMITS_WORKSPACE_H

#include "src/cli/recording.h"
#include "src/git/checkout.h"
#include "src/git/scratch.h"
#include "src/record/signals.h"

struct workspace {
    struct job *job;
    struct git git;     /* The user's. It can still be used once the workspace is closed. */
    const char *prefix; /* Our directory in the repository. */
    struct scratch scratch;
    struct signals signals;
    bool holds_signals;
    int log;
};

/* workspace_close() is needed either way. It leaves any signal to the job. */
bool workspace_open(struct workspace *workspace, struct job *job, struct error *err);
void workspace_close(struct workspace *workspace);

/* The path of a file in the scratch directory. */
const char *workspace_path(const struct workspace *workspace, const char *name);

/* Warns if the environment has interpreters look in the user's working tree. */
void workspace_note_search_paths(const struct workspace *workspace, struct notes *notes);

struct command_result {
    bool has_succeeded;
    struct error cause; /* Why not. */
    struct measures measures;
};

/* Runs a command once. It fails only for a reason of ours, or on a signal. */
bool workspace_run(struct workspace *workspace, struct target target, uint64_t timeout_ns,
                   struct command_result *result, struct error *err);

/* Prints the end of the last command's output to stderr. */
void workspace_show_log(const struct workspace *workspace);

#endif
