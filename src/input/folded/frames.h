/* The frames of formats that give nothing but a name for each. To begin, set `profile` and leave
 * the rest zero. */
#ifndef FLAMEFOLD_INPUT_FOLDED_FRAMES_H
#define FLAMEFOLD_INPUT_FOLDED_FRAMES_H

#include "aggregate/model/profile.h"
#include "src/input/text/cache.h"

struct named_frames {
    struct profile *profile;
    bool is_exact; /* What looks like a mark is part of the name. */
    struct text_cache by_text;
};

/* Understands the marks _[k], _[j] and _[i], and the stand-ins [unknown], [libfoo.so]
 * and 0x1a2b. */
location_id named_frames_get(struct named_frames *frames, struct span text);

bool named_frame_has_mark(struct span text);

void named_frames_free(struct named_frames *frames);

#endif
