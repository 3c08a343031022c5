/* Questions about the user's repository. Nothing here changes it. */
#ifndef FLAMEFOLD_GIT_REPOSITORY_H
#define FLAMEFOLD_GIT_REPOSITORY_H

#include "src/git/git.h"

/* Finds the repository that holds this directory, and sets the first two fields of `git`. `prefix`
 * gets this directory's path in it, which is empty or ends in '/'. It also removes GIT_DIR and the
 * like from our environment, since they would lead git in a scratch checkout back to the user's. */
bool repository_open(struct git *git, const char **prefix, struct error *err);

/* The full id of a commit; or NULL, and if the clone is shallow the error says how to mend that. */
const char *repository_resolve(const struct git *git, const char *revision, struct error *err);

/* The absolute path of a file of git's own, such as "objects"; or NULL. */
const char *repository_path(const struct git *git, const char *name, struct error *err);

bool repository_is_ancestor(const struct git *git, const char *earlier, const char *later);

/* The last commit on the way to `later`, along first parents, that `earlier` has too; or NULL. It
 * is `earlier` itself unless that came in by a merge. */
const char *repository_line_start(const struct git *git, const char *earlier, const char *later);

bool repository_is_shallow(const struct git *git);

/* Whether a shallow clone may lack some of the commits that `head` has and `base` has not. */
bool repository_lacks_history(const struct git *git, const char *base, const char *head);
#define MEND_SHALLOW_CLONE "git fetch --unshallow"

/* The id that git would give these bytes, which it does not store; or NULL. */
const char *repository_hash(const struct git *git, struct span bytes, struct error *err);

/* An id for how the tracked files differ from the commit that is checked out, which is empty if
 * they do not; or NULL. */
const char *repository_edits(const struct git *git, struct error *err);

/* False if the commit has no such file. */
bool repository_read_file(const struct git *git, const char *commit, const char *path,
                          struct buffer *out);

/* Where `origin` shows a commit's files, with {path} and {line}; NULL if it is on neither GitHub
 * nor GitLab. It holds no user name or password. */
const char *repository_source_url(const struct git *git, const char *commit);

struct logged_commit {
    const char *id, *date, *text;
};

struct git_log {
    struct logged_commit *items; /* Oldest first. The caller frees them. */
    size_t count, capacity;
};

/* The commits of a range along first parents, each with its subject as `text`. */
bool repository_first_parents(const struct git *git, const char *range, struct git_log *log,
                              struct error *err);

/* The commits of a range that have a line that starts with this key. Each has the values of those
 * that are trailers, one a line. */
bool repository_trailers(const struct git *git, const char *range, const char *key,
                         struct git_log *log, struct error *err);

#endif
