/* Tidies Android stacks as simpleperf does: the interpreter's own frames go, and a method is the
 * same frame whether it ran interpreted or compiled. */
#ifndef FLAMEFOLD_SYMBOLIZE_ANDROID_JAVA_FRAMES_H
#define FLAMEFOLD_SYMBOLIZE_ANDROID_JAVA_FRAMES_H

#include "src/symbolize/addresses/resolver.h"

struct java_frames {
    struct resolver *resolver;
    ARRAY(struct java_frame) known; /* By frame. */
    struct flat_table dex_methods;  /* From a name's index to its frame, plus 1. */
    bool dex_listed;
};

/* The "a.B.run" of "void a.B.run(int)"; a bare name is returned as it is. */
struct span java_method_name(struct span signature);

/* Tidies a stack that runs leaf first, in place, and returns its new depth. */
size_t java_frames_tidy(struct java_frames *java, location_id *frames, size_t depth);
void java_frames_free(struct java_frames *java);

#endif
