/* A commit in its checkout, and what its own flamefold.ini says. */
#ifndef FLAMEFOLD_CLI_COMMITS_BUILD_H
#define FLAMEFOLD_CLI_COMMITS_BUILD_H

#include "src/cli/commits/agenda.h"

/* The caller sets the first two fields. */
struct build {
    struct checkout checkout;
    const char *label;

    const char *directory; /* Where its commands run. */
    const char *command;   /* That builds it, or NULL. */
    struct config own;     /* Its own file; with no benchmarks if it has none that counts. */
};

/* Fills in the rest, once the checkout is there. build_free() is then needed. */
void build_plan(struct build *build, const struct agenda *agenda, struct registry *texts,
                struct notes *notes);
void build_free(struct build *build);

/* Runs the command that builds it, if there is one. If that fails it says so, with the end of the
 * log, which is no error. */
bool build_make(const struct build *build, struct workspace *workspace, bool *is_built,
                struct error *err);

/* Whether its own file has benchmarks, but not this one, which that of `other` has. */
bool build_lacks(const struct build *build, const struct build *other, const char *benchmark);

/* A change that loosens its own limits must not do so unseen. */
void builds_note_options(const struct build *base, const struct build *head, struct notes *notes);

#endif
