/* Things that the user should know about an input or a result. All zeros is an empty list. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_NOTES_H
#define FLAMEFOLD_AGGREGATE_MODEL_NOTES_H

#include <stdbool.h>

#include "aggregate/base/registry.h"

/* `text` is ours alone. The input's words go in the other two, which may be NULL, so that each
 * output can keep them from being taken as markup. */
struct note {
    const char *subject, *text, *quote;
    bool is_warning;
};

struct notes {
    struct note *items; /* In the order of their adding. */
    size_t count, capacity;
    struct registry texts, known;
};

/* Adds a copy of the note and of its texts, unless it is there already. */
void notes_add(struct notes *notes, struct note note);
void notes_add_all(struct notes *notes, const struct notes *more);

/* The notes with the warnings first; NULL past the last. */
const struct note *notes_by_rank(const struct notes *notes, size_t rank);

void notes_free(struct notes *notes);

#endif
