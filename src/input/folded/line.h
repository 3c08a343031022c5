/* One line of folded stacks. */
#ifndef FLAMEFOLD_INPUT_FOLDED_LINE_H
#define FLAMEFOLD_INPUT_FOLDED_LINE_H

#include "aggregate/collect/decimals.h"

/* Removes the weight of this column, and any other, from a trimmed line, and leaves the stack.
 * False if the line is no stack. */
bool folded_line_take_weight(struct span *line, enum column_choice column, struct decimal *weight);

/* py-spy writes the samples in which it found no frame as " 4". `line` is a trimmed line of
 * `text`. */
bool folded_line_is_empty_stack(struct span text, struct span line, struct decimal *weight);

/* Whether a trimmed line is a command that was pasted along, as in "$ profile -f 30". A thread can
 * be called "$ sh", so a prompt alone does not show that. */
bool folded_line_is_command(struct span line);

#endif
