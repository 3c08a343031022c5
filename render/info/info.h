/* What the inputs hold: format, events, processes, binaries, health and, if asked, mappings. */
#ifndef FLAMEFOLD_RENDER_INFO_INFO_H
#define FLAMEFOLD_RENDER_INFO_INFO_H

#include "aggregate/totals/inventory.h"
#include "render/common/json.h"

/* `limit` caps the rows of each list; 0 for the default. */
void info_write_text(const struct profile *profile, const struct inventory *inventory,
                     bool with_maps, size_t limit, struct buffer *out);

/* Writes its keys into the open object. */
void info_write_json(const struct profile *profile, const struct inventory *inventory,
                     bool with_maps, struct json *json);

#endif
