/* The lines in which a checkout differs from an earlier commit. */
#ifndef FLAMEFOLD_GIT_CHANGED_LINES_H
#define FLAMEFOLD_GIT_CHANGED_LINES_H

#include "src/git/checkout.h"

struct line_range {
    const char *path; /* From the top of the checkout, and interned in the git's texts. */
    uint32_t first, last;
};

struct line_ranges {
    struct line_range *items;
    size_t count, capacity;
};

/* All zeros is none. An edited line is in both lists, which are in the order of each file. */
struct changed_lines {
    struct line_ranges removed; /* By their numbers in the base. */
    struct line_ranges added;   /* By those in the head. */
};

/* It follows renamed files, and goes into submodules. A snapshot must not have been built yet. */
bool changed_lines_find(const struct git *source, const char *base, const struct checkout *head,
                        struct changed_lines *lines, struct error *err);

/* The part of that which reads git's patch. */
void changed_lines_parse(struct span patch, struct registry *texts, struct changed_lines *lines);

void changed_lines_free(struct changed_lines *lines);

#endif
