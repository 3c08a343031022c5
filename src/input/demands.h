/* What --strict, --time, --cpu and --group cpu demand of an input. */
#ifndef FLAMEFOLD_INPUT_DEMANDS_H
#define FLAMEFOLD_INPUT_DEMANDS_H

#include "aggregate/collect/collector.h"

/* Call it when the input has been read. Where only some samples lack a field, it adds a warning. */
bool demands_are_met(struct collector *collector, struct error *err);

#endif
