/* Text as people save and paste it, made into what the tool wrote. This is done once, in front of
 * every text reader. What parses as it is written is not repaired. */
#ifndef FLAMEFOLD_INPUT_TEXT_PASTED_H
#define FLAMEFOLD_INPUT_TEXT_PASTED_H

#include "aggregate/collect/collector.h"
#include "src/input/formats.h"

struct pasted_text {
    const struct format *format; /* NULL if no text format claims it. */
    struct span content;
    size_t first_line;
    bool is_whole; /* See pasted_text_whole_stacks(). */
};

/* Finds the content of `*file`, in the format `only` if that is not NULL. `*file` may be replaced
 * by a cleaned copy. One note on the input says what was ignored. */
bool pasted_text_open(struct pasted_text *text, struct mapped_file *file, const struct format *only,
                      struct collector *collector, struct error *err);

/* The format of folded stacks in which every line is one, and nothing is repaired; else NULL. */
const struct format *pasted_text_whole_stacks(struct span text, const struct format *only);

#endif
