/* What the inputs hold: format, events, processes, binaries, health and, if asked, mappings. */
#ifndef FLAMEFOLD_RENDER_INFO_INFO_H
#define FLAMEFOLD_RENDER_INFO_INFO_H

#include "aggregate/base/buffer.h"
#include "aggregate/totals/inventory.h"

void info_write_text(const struct profile *profile, const struct inventory *inventory,
                     bool with_maps, struct buffer *out);
void info_write_json(const struct profile *profile, const struct inventory *inventory,
                     bool with_maps, struct buffer *out);

#endif
