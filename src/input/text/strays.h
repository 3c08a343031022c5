/* The lines that a text reader did not understand. All zeros is none. */
#ifndef FLAMEFOLD_INPUT_TEXT_STRAYS_H
#define FLAMEFOLD_INPUT_TEXT_STRAYS_H

#include "src/input/reading.h"

struct strays {
    size_t count, first_number;
    struct span first;
};

static inline void strays_add(struct strays *strays, size_t number, struct span line)
{
    if (!strays->count++) {
        strays->first_number = number;
        strays->first = line;
    }
}

/* Counts and reports them. Fails if they are much of the text, unless the user named the format and
 * some lines were `understood`. */
bool strays_report(const struct strays *strays, size_t understood, const struct reading *reading,
                   struct error *err);

#endif
