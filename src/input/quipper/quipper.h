/* The readers for quipper's PerfDataProto, in its binary and its text encoding. */
#ifndef FLAMEFOLD_INPUT_QUIPPER_QUIPPER_H
#define FLAMEFOLD_INPUT_QUIPPER_QUIPPER_H

#include "src/input/reading.h"

bool quipper_probe(struct span head);
bool quipper_read(struct reading *reading, struct error *err);

bool quipper_text_probe(struct span head);
bool quipper_text_read(struct reading *reading, struct error *err);

#endif
