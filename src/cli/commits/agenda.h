/* What is to be built and run, from flamefold.ini and the command line. */
#ifndef FLAMEFOLD_CLI_COMMITS_AGENDA_H
#define FLAMEFOLD_CLI_COMMITS_AGENDA_H

#include "src/cli/commits/config.h"
#include "src/cli/commits/workspace.h"

struct agenda {
    struct config config; /* With --build and --bench in it. */
    /* In the repository, where the commands run. It is empty or ends in '/'. */
    const char *directory;
    bool has_own_builds; /* A commit that has the file is built as that says. */
    bool has_own_lists;  /* Such a commit has only the benchmarks that its file lists. */
};

/* Takes the nearest file from our directory upwards: that of `commit`, unless the working tree has
 * one with uncommitted changes, or the only one. agenda_free() is needed either way. */
bool agenda_load(struct agenda *agenda, const struct workspace *workspace, const char *commit,
                 struct error *err);
void agenda_free(struct agenda *agenda);

/* Fills in the suite's options and its benchmarks, each of which is either to be compared or left
 * out. The agenda must outlive the suite. */
bool agenda_fill_suite(const struct agenda *agenda, const struct settings *settings,
                       struct suite *suite, struct error *err);

#endif
