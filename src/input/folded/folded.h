/* Folded stacks: a line for each, root first, with ';' between its frames and then its weight. In
 * difffolded's form a line ends in two weights, before and after. */
#ifndef FLAMEFOLD_INPUT_FOLDED_FOLDED_H
#define FLAMEFOLD_INPUT_FOLDED_FOLDED_H

#include "src/input/reading.h"

bool folded_read(struct reading *reading, struct error *err);

/* Reads the column that the collector's options ask for. */
bool folded_read_two_columns(struct reading *reading, struct error *err);

#endif
