/* The frames of one sample, from lines of `address symbol+offset (module)`. To begin, set
 * `collector` and leave the rest zero. */
#ifndef FLAMEFOLD_INPUT_SCRIPT_FRAMES_H
#define FLAMEFOLD_INPUT_SCRIPT_FRAMES_H

#include "aggregate/collect/trace.h"
#include "src/input/text/cache.h"

struct script_frames {
    struct collector *collector;
    struct text_cache lines; /* A recording has few distinct ones, so each is parsed once. */
    ARRAY(struct parsed_frame) stack; /* Leaf first. */
    ARRAY(location_id) result;
    uint64_t at_depth_limit; /* How many stacks have reached the kernel's. */
    bool has_modules;
    bool is_unmerged; /* The user frames of deferred call chains are printed by themselves. */
};

/* Whether the trimmed line is surely a frame: it has a module, or a tab came before it. */
bool script_is_frame(struct span line, bool indented);

/* Each takes a trimmed line, and returns false if it is something else. */
bool script_frames_add(struct script_frames *frames, struct span line);
bool script_frames_add_source(struct script_frames *frames, struct span line);

/* Removes and returns the cookie that stands in for the user frames, or returns 0. */
uint64_t script_frames_take_cookie(struct script_frames *frames);

/* The frames so far, which last until the next call. It starts the next sample. */
struct frame_span script_frames_take(struct script_frames *frames, bool *truncated);

void script_frames_free(struct script_frames *frames);

#endif
