/* The reader for speedscope's JSON, with sampled and evented profiles. */
#ifndef FLAMEFOLD_INPUT_JSON_SPEEDSCOPE_H
#define FLAMEFOLD_INPUT_JSON_SPEEDSCOPE_H

#include "src/input/reading.h"

bool speedscope_probe(struct span head);
bool speedscope_read(struct reading *reading, struct error *err);

#endif
