/* The table of input formats. A new format is one reader and one row in formats.c. */
#ifndef FLAMEFOLD_INPUT_FORMATS_H
#define FLAMEFOLD_INPUT_FORMATS_H

#include "aggregate/base/buffer.h"
#include "src/input/reading.h"

enum format_kind {
    FORMAT_BINARY,
    FORMAT_TEXT,
    FORMAT_LOOSE_TEXT, /* Other text could pass for it, so it is tried last. */
};

struct format {
    const char *name; /* For --input-format and `info`. */
    const char *description;
    enum format_kind kind;
    /* Whether these first bytes start this format, however damaged the rest. A text probe is
     * tried at the start of each line in turn, so it must be cheap and sure. */
    bool (*probe)(struct span head);
    bool (*read)(struct reading *reading, struct error *err);
    /* Only a loose format has this, since line numbers can pass for its data. Whether `line`, a
     * trimmed line of `text`, is laid out as its producers do it. */
    bool (*is_as_written)(struct span text, struct span line, bool after_blank);
};

/* The row at `index`, or NULL past the end. */
const struct format *formats_at(size_t index);
const struct format *formats_find(const char *name);

/* The first format of this kind, or just `only` if it is not NULL, that claims the bytes. */
const struct format *formats_probe(struct span head, enum format_kind kind,
                                   const struct format *only);

/* Appends the names of all formats, with commas between. */
void formats_list(struct buffer *out);

#endif
