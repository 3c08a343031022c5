/* The reader for the files of Java Flight Recorder, which async-profiler writes too. */
#ifndef FLAMEFOLD_INPUT_JFR_JFR_H
#define FLAMEFOLD_INPUT_JFR_JFR_H

#include "src/input/reading.h"

bool jfr_probe(struct span head);
bool jfr_read(struct reading *reading, struct error *err);

#endif
