/* The reader for V8's .cpuprofile, as Node, Deno and Chrome write it. */
#ifndef FLAMEFOLD_INPUT_JSON_CPUPROFILE_H
#define FLAMEFOLD_INPUT_JSON_CPUPROFILE_H

#include "src/input/reading.h"

bool cpuprofile_probe(struct span head);
bool cpuprofile_read(struct reading *reading, struct error *err);

#endif
