#include "aggregate/view/recursion.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"

/* One frame of the folded stack. */
struct step {
    uint32_t function;
    node_id node;
};

/* What entering a node changed, so that leaving it can put it back in constant time. */
struct undo {
    struct step overwritten;
    uint32_t length, position;
    bool pushed;
};

struct folding {
    const struct identity *identities;
    uint32_t *position_of; /* By function: where it stands in `path`, if that step agrees. */
    struct step *path;     /* Step 0 is the root. */
    uint32_t length;
    struct tree *out;
};

struct identity *recursion_identify_frames(const struct profile *profile, bool by_address)
{
    struct identity *identities = alloc_zeroed(profile->frames.count, sizeof *identities);
    struct registry functions = {0};
    for (frame_id id = 0; id < profile->frames.count; id++) {
        const struct frame *frame = profile_frame_at(profile, id);
        bool has_address = by_address || frame->kind == FRAME_ADDRESS;
        uint64_t key[] = {(uintptr_t)frame->name, (uintptr_t)frame->module,
                          has_address ? frame->offset : 0};
        identities[id].function =
            registry_index(registry_intern(&functions, key, sizeof key, sizeof key)) + 1;
        identities[id].certain = frame->name || has_address;
    }
    registry_free(&functions);
    return identities;
}

static struct undo enter_frame(struct folding *folding, uint32_t frame)
{
    uint32_t function = folding->identities[frame].function, length = folding->length;
    uint32_t position = folding->position_of[function];
    struct undo undo = {folding->path[length], length, position, false};
    bool on_stack = position < length && folding->path[position].function == function;
    if (on_stack && (position == length - 1 || folding->identities[frame].certain)) {
        folding->length = position + 1;
        return undo;
    }
    node_id node = tree_child(folding->out, folding->path[length - 1].node, frame);
    folding->path[length] = (struct step){function, node};
    folding->position_of[function] = length;
    folding->length++;
    undo.pushed = true;
    return undo;
}

static void leave_frame(struct folding *folding, uint32_t frame, const struct undo *undo)
{
    if (undo->pushed) {
        folding->path[undo->length] = undo->overwritten;
        folding->position_of[folding->identities[frame].function] = undo->position;
    }
    folding->length = undo->length;
}

void recursion_fold(const struct tree *tree, const struct identity *identities, size_t key_count,
                    bool has_roots, struct tree *out, node_id *copies)
{
    struct folding folding = {
        .identities = identities,
        .length = 1,
        .position_of = alloc_zeroed(key_count + 1, sizeof(uint32_t)),
        .path = alloc_zeroed(tree->count + 1, sizeof(struct step)),
        .out = out,
    };
    struct undo *undo_at_depth = alloc_zeroed(tree->count, sizeof *undo_at_depth);
    tree_init(out);
    struct walk walk = walk_begin(tree, NULL);
    while (walk_next(&walk)) {
        uint32_t key = tree->nodes[walk.node].key;
        bool is_root = has_roots && walk.depth == 1;
        if (walk.entering && is_root) {
            folding.path[0] = (struct step){0, tree_child(out, TREE_TOP, key)};
        } else if (walk.entering) {
            undo_at_depth[walk.depth] = enter_frame(&folding, key);
        } else if (!is_root) {
            leave_frame(&folding, key, &undo_at_depth[walk.depth]);
        }
        if (walk.entering)
            tree_count(out, folding.path[folding.length - 1].node, tree->self[walk.node]);
        if (walk.entering && copies)
            copies[walk.node] = folding.path[folding.length - 1].node;
    }
    walk_end(&walk);
    free(undo_at_depth);
    free(folding.position_of);
    free(folding.path);
}
