/* A measurement as one line of JSON, as the notes of a history hold it. docs/stored-formats.md
 * describes it. */
#ifndef FLAMEFOLD_RENDER_STORE_KEPT_LINE_H
#define FLAMEFOLD_RENDER_STORE_KEPT_LINE_H

#include "aggregate/base/buffer.h"
#include "aggregate/commits/measurement.h"

/* Appends the line, with its end. */
void kept_line_write(const struct measurement *measurement, struct buffer *out);

/* `texts` gets the names. */
bool kept_line_read(struct span line, struct registry *texts, struct measurement *measurement,
                    struct error *err);

#endif
