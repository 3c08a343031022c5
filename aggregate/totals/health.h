/* Signs that a recording was made in a way that hides what it should show. They are about the
 * chosen event and threads as recorded, before any filter removes frames. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_HEALTH_H
#define FLAMEFOLD_AGGREGATE_TOTALS_HEALTH_H

#include "aggregate/totals/toolchains.h"

struct health {
    struct tally total;
    /* The stacks whose nearest own frame is native code with no source file, and one such frame in
     * the module that holds most of their weight. */
    struct tally without_source;
    const struct function *function_without_source;
    struct toolchains toolchains;
    bool shows_only_interpreter;     /* It is of Python or Ruby, and has none of their functions. */
    struct tally in_jvm_interpreter; /* Where the method has neither a frame nor a name. */
};

struct health health_of(const struct view *view);

/* A module's frames that have no name. */
struct unnamed_use {
    uint64_t weight; /* Of the stacks that end in them. */
    bool is_shown;   /* The view has one, if only as a caller. */
};

/* The weight of the stacks that end in generated code with no name. */
uint64_t health_unnamed_generated(const struct view *view);

/* By module. The caller frees the array. */
struct unnamed_use *health_unnamed_by_module(const struct view *view);

#endif
