/* What a .cpuprofile says: a tree of calls, and the node and time of each sample. */
#ifndef FLAMEFOLD_INPUT_JSON_V8_PROFILE_H
#define FLAMEFOLD_INPUT_JSON_V8_PROFILE_H

#include "src/input/reading.h"

#define V8_NO_NODE SIZE_MAX

/* How often a node was sampled in one line. The file does not say when. */
struct v8_line {
    uint32_t number, ticks;
};

struct v8_node {
    int64_t id;
    size_t parent; /* An index, or V8_NO_NODE. The parents may form a cycle. */
    struct function function;
    size_t first_line, line_count; /* Among the profile's `lines`. */
    uint32_t hit_count;
};

struct v8_profile {
    ARRAY(struct v8_node) nodes;
    ARRAY(struct v8_line) lines;
    ARRAY(int64_t) samples; /* Indexes of nodes. */
    ARRAY(uint64_t) times;  /* Of each sample, in ns since the start. They never fall. */
};

bool v8_profile_probe(struct span head);

/* Fills a zeroed struct, whose texts are those of the reading's profile. v8_profile_free() is
 * needed whatever the outcome. */
bool v8_profile_parse(struct v8_profile *v8, const struct reading *reading, struct error *err);
void v8_profile_free(struct v8_profile *v8);

#endif
