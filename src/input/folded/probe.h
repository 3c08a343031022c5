/* Tells folded stacks from other text. Any line that ends in a number could be one, so these go by
 * the first lines together. */
#ifndef FLAMEFOLD_INPUT_FOLDED_PROBE_H
#define FLAMEFOLD_INPUT_FOLDED_PROBE_H

#include "aggregate/base/span.h"

bool folded_probe(struct span head);
bool folded_probe_two_columns(struct span head);

/* As `is_as_written` in struct format. */
bool folded_is_as_written(struct span text, struct span line, bool after_blank);

/* Whether every line is a stack as written, so that none is to be taken for anything else. */
bool folded_is_whole(struct span head);

/* Whether the text starts with EXACT_STACKS. */
bool folded_is_exact(struct span text);

/* Whether the first stack ends in two numbers. */
bool folded_has_two_columns(struct span text);

#endif
