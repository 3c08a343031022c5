/* Runs the `git` program, through which all of this folder works. */
#ifndef FLAMEFOLD_GIT_GIT_H
#define FLAMEFOLD_GIT_GIT_H

#include "aggregate/base/buffer.h"
#include "aggregate/base/registry.h"

/* A list of texts that ends in NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct git {
    const char *work_tree;     /* Absolute. git runs there. */
    const char *git_directory; /* Absolute; or NULL, and git looks for it. */
    int interrupt;             /* A call is given up once this can be read; -1 for never. */
    struct registry *texts;    /* Holds what this folder's functions return. */
};

struct git_call {
    const char *const *arguments;
    const char *const *environment; /* Each NAME=VALUE is added to ours. May be NULL. */
    struct span input;
};

/* Appends what git prints to `out`, which may be NULL. Unless git exits with 0, it fails with git's
 * own words. No hook is run. */
bool git_call(const struct git *git, struct git_call call, struct buffer *out, struct error *err);

/* The same, with no input. */
bool git_run(const struct git *git, const char *const *arguments, struct buffer *out,
             struct error *err);

/* For a call that prints one line: that line without its end, or NULL if it fails. */
const char *git_line(const struct git *git, const char *const *arguments, struct error *err);

/* For a call that answers by its exit status. */
bool git_succeeds(const struct git *git, const char *const *arguments);

/* The same git, in another repository. */
static inline struct git git_in(const struct git *git, const char *work_tree)
{
    return (struct git){work_tree, NULL, git->interrupt, git->texts};
}

#endif
