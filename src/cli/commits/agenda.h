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
    bool has_own_lists;  /* And it lacks the benchmarks that that does not list. */
};

/* Takes the nearest file from our directory upwards, in the working tree or else in `commit`.
 * agenda_free() is needed either way. */
bool agenda_load(struct agenda *agenda, const struct workspace *workspace, const char *commit,
                 struct error *err);
void agenda_free(struct agenda *agenda);

/* Fills in the suite's options and its benchmarks, each of which is either to be compared or left
 * out. The agenda must outlive the suite. */
bool agenda_fill_suite(const struct agenda *agenda, const struct settings *settings,
                       struct suite *suite, struct error *err);

/* A commit in its checkout. The caller sets the first two fields. */
struct build {
    struct checkout checkout;
    const char *label;

    const char *directory; /* Where its commands run. */
    const char *command;   /* That builds it, or NULL. */
    struct config own;     /* Its own file; with no benchmarks if it has none that counts. */
};

/* Fills in the rest, once the checkout is there. build_free() is then needed. */
void agenda_plan_build(const struct agenda *agenda, struct build *build, struct registry *texts,
                       struct notes *notes);
void build_free(struct build *build);

/* Runs the command that builds it, if there is one. If that fails it says so, with the end of the
 * log, which is no error. */
bool build_make(const struct build *build, struct workspace *workspace, bool *is_built,
                struct error *err);

/* Whether its own file has benchmarks, but not this one, which that of `other` has. */
bool build_lacks(const struct build *build, const struct build *other, const char *benchmark);

#endif
