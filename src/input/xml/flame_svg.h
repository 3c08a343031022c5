/* A flame graph drawn by flamegraph.pl or inferno. Its titles give the names and weights, and where
 * its rectangles lie gives the calls. */
#ifndef FLAMEFOLD_INPUT_XML_FLAME_SVG_H
#define FLAMEFOLD_INPUT_XML_FLAME_SVG_H

#include "src/input/reading.h"

bool flame_svg_probe(struct span head);
bool flame_svg_read(struct reading *reading, struct error *err);

#endif
