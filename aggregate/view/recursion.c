#include "aggregate/view/recursion.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"

/* Which function a location is in. */
struct identity {
    uint32_t function; /* From 1 up to the number of locations. */
    /* Frames like [libc.so.6] stand for many functions. Neighbours merge, but a second one further
     * down is no proof of a cycle, and folding there would erase the frames in between. */
    bool certain;
};

/* One frame of the folded stack. */
struct step {
    uint32_t function;
    node_id node;
};

/* What entering a node changed, so that leaving it can put it back in constant time. */
struct undo {
    uint32_t changed; /* The index of the step that was overwritten. */
    struct step overwritten;
    uint32_t length, position;
};

struct folding {
    struct recursion_merger merger;
    struct identity *identities; /* By location. */
    uint32_t *position_of;       /* By function: where it stands in `path`, if that step agrees. */
    struct step *path;           /* Step 0 is the root. */
    uint32_t length;
    struct tree *out;
};

static struct identity *identify_locations(const struct profile *profile,
                                           const struct frames *frames, bool by_address)
{
    struct identity *identities = alloc_zeroed(profile->locations.count, sizeof *identities);
    struct registry functions = {0};
    for (location_id id = 0; id < profile->locations.count; id++) {
        if (frames->of_location[id] == NO_FRAME)
            continue;
        const struct location *location = profile_location_at(profile, id);
        const struct function *function = location->function;
        bool has_address = by_address || function->kind == FRAME_ADDRESS;
        const struct shown_function *shown = frames_function_at(frames, id);
        /* The shown name is what tells namesakes apart. A script's raw names differ by line. */
        uint64_t key[] = {shown->script ? 0 : (uintptr_t)function->name,
                          (uintptr_t)function->module, (uintptr_t)shown->name,
                          has_address ? location->offset : 0};
        identities[id].function =
            registry_index(registry_intern(&functions, key, sizeof key, sizeof key)) + 1;
        identities[id].certain = function->name || has_address;
    }
    registry_free(&functions);
    return identities;
}

static struct undo enter_frame(struct folding *folding, uint32_t key)
{
    struct recursion_merger merger = folding->merger;
    struct identity identity = folding->identities[key];
    uint32_t length = folding->length, position = folding->position_of[identity.function];
    bool on_stack = position < length && folding->path[position].function == identity.function;
    bool folds = on_stack && (position == length - 1 || identity.certain);
    uint32_t at = folds ? position : length;
    struct undo undo = {at, folding->path[at], length, position};
    if (folds) {
        uint32_t first = folding->out->nodes[folding->path[at].node].key;
        key = merger.merge ? merger.merge(merger.context, first, key) : first;
    }
    folding->path[at] =
        (struct step){identity.function, tree_child(folding->out, folding->path[at - 1].node, key)};
    folding->position_of[identity.function] = at;
    folding->length = at + 1;
    return undo;
}

static void leave_frame(struct folding *folding, uint32_t key, const struct undo *undo)
{
    folding->path[undo->changed] = undo->overwritten;
    folding->position_of[folding->identities[key].function] = undo->position;
    folding->length = undo->length;
}

void recursion_fold(const struct tree *tree, const struct view *view,
                    struct recursion_merger merger, struct tree *out, node_id *places)
{
    struct folding folding = {
        .merger = merger,
        .identities = identify_locations(view->profile, &view->frames, view->options->addresses),
        .length = 1,
        .position_of = alloc_zeroed(view->profile->locations.count + 1, sizeof(uint32_t)),
        .path = alloc_zeroed(tree->count + 1, sizeof(struct step)),
        .out = out,
    };
    struct undo *undo_at_depth = alloc_zeroed(tree->count, sizeof *undo_at_depth);
    tree_init(out);
    node_id *copies = alloc_zeroed(tree->count, sizeof *copies);
    struct walk walk = walk_begin(tree, NULL);
    while (walk_next(&walk)) {
        uint32_t key = tree->nodes[walk.node].key;
        bool is_root = walk.depth == 1;
        if (walk.entering && is_root) {
            folding.path[0] = (struct step){0, tree_child(out, TREE_TOP, key)};
        } else if (walk.entering) {
            undo_at_depth[walk.depth] = enter_frame(&folding, key);
        } else if (!is_root) {
            leave_frame(&folding, key, &undo_at_depth[walk.depth]);
        }
        if (!walk.entering)
            continue;
        copies[walk.node] = folding.path[folding.length - 1].node;
        tree_count(out, copies[walk.node], tree_self(tree, walk.node));
    }
    for (size_t id = 0; places && id < view->profile->tree.count; id++)
        places[id] = copies[places[id]];
    free(copies);
    walk_end(&walk);
    free(undo_at_depth);
    free(folding.position_of);
    free(folding.path);
    free(folding.identities);
}
