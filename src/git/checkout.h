/* A commit, or the working tree as it is, checked out into a scratch directory with its submodules.
 *
 * The checkout is a repository of its own that borrows the user's objects and has a copy of the
 * tags, so a build may run `git describe`. Unlike a worktree, it leaves no trace in the user's. */
#ifndef FLAMEFOLD_GIT_CHECKOUT_H
#define FLAMEFOLD_GIT_CHECKOUT_H

#include "src/git/git.h"

/* The caller sets the first three fields. */
struct checkout {
    const char *directory; /* Absolute, with no link in it. */
    const char *commit;
    /* It gets the user's working tree, less what git ignores. `commit` is the one checked out. */
    bool is_snapshot;

    size_t untracked;   /* The files of a snapshot that git does not track. */
    const char *absent; /* A submodule that could not be had and was left empty, or NULL. */
    struct error cause; /* Why not. */
};

/* The directory must not exist. */
bool checkout_make(const struct git *source, struct checkout *checkout, struct error *err);

struct tracked_file {
    const char *path; /* From the top of the checkout. */
    bool is_in_submodule;
};

struct tracked_files {
    struct tracked_file *items; /* The caller frees them. */
    size_t count, capacity;
};

/* The files that were checked out, and none that a build made. */
bool checkout_list_files(const struct git *source, const struct checkout *checkout,
                         struct tracked_files *files, struct error *err);

#endif
