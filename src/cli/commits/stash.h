/* What a bisection has built and measured so far, in the user's cache, so that one that was
 * interrupted can go on. */
#ifndef FLAMEFOLD_CLI_COMMITS_STASH_H
#define FLAMEFOLD_CLI_COMMITS_STASH_H

#include "aggregate/base/error.h"
#include "aggregate/commits/measurement.h"

/* All zeros is one that is not open. */
struct stash {
    const char *path; /* Absolute, with no link in it. */
    int results;      /* A file of kept lines, which is also the lock. */
    struct measurements measurements;
    struct registry *texts;
};

/* `key` stands for all that the results depend on. It fails if another bisection has it open.
 * stash_close() is needed either way. */
bool stash_open(struct stash *stash, const char *key, struct registry *texts, struct error *err);

/* With `is_done` it is removed. */
void stash_close(struct stash *stash, bool is_done);

/* NULL if these commits were not compared yet. It lasts until the next is added. */
const struct measurement *stash_find(const struct stash *stash, const char *benchmark,
                                     const char *base, const char *head);
bool stash_add(struct stash *stash, const struct measurement *measurement, struct error *err);

enum build_state { BUILD_NOT_TRIED, BUILD_DONE, BUILD_BROKEN };

/* Where a commit is checked out. */
const char *stash_directory(const struct stash *stash, const char *commit);
enum build_state stash_build_state(const struct stash *stash, const char *commit);
bool stash_set_build_state(const struct stash *stash, const char *commit, enum build_state state,
                           struct error *err);

#endif
