/* Folding recursion: a call to a function that is already on the stack returns to its first frame,
 * so a;b;a;b;c becomes a;b;c. Every leaf keeps its weight, and every edge left is a real call. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_RECURSION_H
#define FLAMEFOLD_AGGREGATE_VIEW_RECURSION_H

#include "aggregate/view/view.h"

/* Which function a key of the tree stands for. */
struct identity {
    uint32_t function; /* From 1 up to the number of keys. */
    /* Frames like [libc.so.6] stand for many functions. Neighbours merge, but a second one further
     * down is no proof of a cycle, and folding there would erase the frames in between. */
    bool certain;
};

struct recursion_rules {
    const struct identity *identities; /* By key. */
    size_t key_count;
    bool has_roots; /* The top's children are not frames, and are copied as they are. */
    /* Gives the key for a function's first frame when the one with the key `again` is folded into
     * it. With NULL the first key stays. */
    uint32_t (*merge)(void *context, uint32_t first, uint32_t again);
    void *context;
};

/* Makes `out` a folded copy of `tree`; it may hold branches with no samples. Unless `copies` is
 * NULL, it is told where each node went. */
void recursion_fold(const struct tree *tree, const struct recursion_rules *rules, struct tree *out,
                    node_id *copies);

/* The same for a tree whose keys are as in the profile's. Of `rules`, set only `merge` and its
 * context. Functions are told apart by raw name, since two instances of a template that share a
 * short name are no recursion. */
void recursion_fold_locations(const struct tree *tree, const struct view *view,
                              struct recursion_rules rules, struct tree *out);

#endif
