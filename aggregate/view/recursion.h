/* Folding recursion: a call to a function that is already on the stack returns to its first frame,
 * so a;b;a;b;c becomes a;b;c. Every leaf keeps its weight, and every edge left is a real call. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_RECURSION_H
#define FLAMEFOLD_AGGREGATE_VIEW_RECURSION_H

#include "aggregate/model/profile.h"

/* Which function a key of the tree stands for. */
struct identity {
    uint32_t function; /* From 1 up to the number of keys. */
    /* Frames like [libc.so.6] stand for many functions. Neighbours merge, but a second one further
     * down is no proof of a cycle, and folding there would erase the frames in between. */
    bool certain;
};

/* Makes `out` a folded copy of `tree`; it may hold branches with no samples. With `has_roots`, the
 * top's children are not frames, and are copied as they are. Unless `copies` is NULL, it is told
 * where each node went. */
void recursion_fold(const struct tree *tree, const struct identity *identities, size_t key_count,
                    bool has_roots, struct tree *out, node_id *copies);

/* The identities of a profile's frames; the caller frees them. Functions are told apart by raw
 * name, since two instances of a template that share a short name are no recursion. */
struct identity *recursion_identify_frames(const struct profile *profile, bool by_address);

#endif
