/* Turns the threads and stack traces of one JFR chunk into the profile's. Each is decoded once,
 * when a sample first needs it. To begin, set `collector` and leave the rest zero. */
#ifndef FLAMEFOLD_INPUT_JFR_STACKS_H
#define FLAMEFOLD_INPUT_JFR_STACKS_H

#include "aggregate/collect/collector.h"
#include "src/input/jfr/value.h"

struct jfr_stacks {
    struct collector *collector;
    struct registry threads, methods;
    struct flat_table nodes; /* From a root's node and a stack trace to where that ends. */
    ARRAY(location_id) frames;
    struct buffer name, scratch;
};

/* Adds a selected sample, whose origin lacks only what these two say. Either may be absent. */
void jfr_stacks_add(struct jfr_stacks *stacks, struct sample_origin *origin,
                    struct jfr_value thread, struct jfr_value trace);

void jfr_stacks_free(struct jfr_stacks *stacks);

#endif
