/* The git notes in which results are kept. A note is a set of lines, so that git can merge those of
 * two clones with its strategy cat_sort_uniq. */
#ifndef FLAMEFOLD_GIT_KEPT_H
#define FLAMEFOLD_GIT_KEPT_H

#include "src/git/git.h"

#define KEPT_REFERENCE "refs/notes/flamefold"

struct kept_note {
    const char *commit, *text;
};

struct kept_notes {
    struct kept_note *items; /* The caller frees them. */
    size_t count, capacity;
};

/* There are none if nothing was ever kept. */
bool kept_read_all(const struct git *git, struct kept_notes *notes, struct error *err);

/* Adds lines, each with its end, to a commit's note. What others add meanwhile is not lost. */
bool kept_append(const struct git *git, const char *commit, struct span lines, struct error *err);

#endif
