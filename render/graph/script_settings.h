/* All that the graph's script needs to know of the drawing, as one JSON object in the SVG: the
 * geometry, the colours and the notices, and with no embedded profile also the boxes. */
#ifndef FLAMEFOLD_RENDER_GRAPH_SCRIPT_SETTINGS_H
#define FLAMEFOLD_RENDER_GRAPH_SCRIPT_SETTINGS_H

#include "render/common/json.h"
#include "render/graph/drawing.h"

/* `changes` is as for drawing_write_frames(). */
void script_settings_write(const struct drawing *drawing, const struct change *changes,
                           struct buffer *out);

/* The parts that a page's settings have too. The first gives each paint its shades, the last of
 * them for inlined frames. */
void script_settings_write_palette(const struct palette *palette, struct json *json);
void script_settings_write_modules(const struct palette *palette,
                                   const struct painted_modules *modules, const char *key,
                                   struct json *json);

#endif
