/* The rectangles of a flame graph, and the stacks that follow from where they lie. */
#ifndef FLAMEFOLD_INPUT_XML_DRAWN_FRAMES_H
#define FLAMEFOLD_INPUT_XML_DRAWN_FRAMES_H

#include "aggregate/collect/decimals.h"

struct drawn_frame {
    double left, right, y;
    double slack; /* How far rounding may have moved an edge. */
    location_id frame;
    bool is_all;     /* It is called what a root is. */
    bool has_weight; /* Else that has to come from its width. */
    struct decimal weight;
    size_t line;

    uint64_t self; /* At first its total, from which its callees' are taken. */
    node_id node;
};

struct drawn_frames {
    struct drawn_frame *items;
    size_t count, capacity;
    const char *unit_text; /* Interned; as in the titles. */
};

/* Adds the stacks, and reorders the frames. The total is that of the root, or of the roots if
 * several graphs stand side by side. */
bool drawn_frames_collect(struct drawn_frames *drawn, struct collector *collector,
                          struct error *err);

#endif
