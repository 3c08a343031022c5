/* From the lines that commits changed, to the functions of a benchmark that they touched. */
#ifndef FLAMEFOLD_CLI_COMMITS_TOUCHING_H
#define FLAMEFOLD_CLI_COMMITS_TOUCHING_H

#include "aggregate/commits/sources.h"
#include "src/git/changed_lines.h"

/* All zeros is none. */
struct change_set {
    const struct checkout *checkouts[SIDES]; /* The caller sets these. They share a parent. */
    struct notes *notes;   /* And this, for what is wrong with the comparison as a whole. */
    const char *work_tree; /* The user's. */
    struct changed_lines lines;
    struct tracked_files files[SIDES];
};

/* A snapshot must not have been built yet. change_set_free() is needed either way. */
bool change_set_find(struct change_set *set, const struct git *git, struct error *err);
void change_set_free(struct change_set *set);

/* A tracked file with samples in the user's working tree, which neither side should run; or NULL.
 */
const char *touching_find_stray(const struct change_set *set, const struct run_set *runs);

/* Adds every file of the checkouts that the runs have lines in. `texts` gets the names. */
void touching_find(const struct change_set *set, const struct run_set *runs, struct registry *texts,
                   struct sources *sources);

#endif
