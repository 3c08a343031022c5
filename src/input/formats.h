/* The table of input formats. A new format is one reader and one row in formats.c. */
#ifndef FLAMEFOLD_INPUT_FORMATS_H
#define FLAMEFOLD_INPUT_FORMATS_H

#include "aggregate/base/buffer.h"
#include "src/input/reading.h"

struct format {
    const char *name; /* For --input-format and `info`. */
    const char *description;
    bool is_text;
    /* Whether these first bytes start this format, however damaged the rest. A text probe is
     * tried at the start of each line in turn, so it must be cheap and sure. */
    bool (*probe)(struct span head);
    bool (*read)(struct reading *reading, struct error *err);
};

/* The row at `index`, or NULL past the end. */
const struct format *formats_at(size_t index);
const struct format *formats_find(const char *name);

/* The first text or binary format, or just `only` if it is not NULL, that claims the bytes. */
const struct format *formats_probe(struct span head, bool is_text, const struct format *only);

/* Appends the names of all formats, with commas between. */
void formats_list(struct buffer *out);

#endif
