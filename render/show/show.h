/* The outputs of `flamefold show`. A list that is cut keeps its heaviest rows. */
#ifndef FLAMEFOLD_RENDER_SHOW_SHOW_H
#define FLAMEFOLD_RENDER_SHOW_SHOW_H

#include "aggregate/model/source_text.h"
#include "aggregate/totals/portrait.h"
#include "render/common/json.h"

void show_write_text(const struct portrait *portrait, struct source_text source, size_t rows,
                     struct buffer *out);

/* Writes its keys into the open object. Reading the source may add to `notes`, so they are written
 * last. */
void show_write_json(const struct portrait *portrait, struct source_text source,
                     const struct notes *notes, struct json *json);

/* The heaviest lines, in the order of the source. The caller frees them. */
struct line_weights show_heaviest_lines(const struct portrait *portrait, size_t rows);

#endif
