/* The readers for what flamefold itself stores: pprof files, and SVGs that hold their profile. */
#ifndef FLAMEFOLD_INPUT_STORED_H
#define FLAMEFOLD_INPUT_STORED_H

#include "src/input/reading.h"

bool stored_pprof_read(struct reading *reading, struct error *err);

/* The SVG may also lie inside an HTML report. */
bool stored_svg_probe(struct span head);
bool stored_svg_read(struct reading *reading, struct error *err);

#endif
