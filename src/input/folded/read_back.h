/* Whether folded stacks that we are about to write would be read as they are meant. If not, they
 * get EXACT_STACKS as their first line. */
#ifndef FLAMEFOLD_INPUT_FOLDED_READ_BACK_H
#define FLAMEFOLD_INPUT_FOLDED_READ_BACK_H

#include "aggregate/base/span.h"

/* Of the first lines, as many as text_head() takes: without --input-format, and with it. */
bool folded_head_reads_back(struct span head);
bool folded_head_reads_back_if_named(struct span head);

/* Of any frame, wherever it stands. */
bool folded_frame_reads_back(struct span name, bool is_root, bool is_leaf);

#endif
