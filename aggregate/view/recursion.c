#include "aggregate/view/recursion.h"

#include <stdlib.h>

#include "aggregate/walk.h"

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
    const struct profile *profile;
    uint32_t *function_of; /* By frame. */
    uint32_t *position_of; /* By function: where it stands in `path`, if that step agrees. */
    struct step *path;     /* Step 0 is the root. */
    uint32_t length;
    struct tree *out;
};

/* Functions are told apart by raw name: two instances of a template that share a short name are
 * no recursion. Numbers start at 1. */
static uint32_t *number_functions(const struct profile *profile)
{
    uint32_t *numbers = alloc_zeroed(profile->frames.count, sizeof *numbers);
    struct registry functions = {0};
    for (frame_id id = 0; id < profile->frames.count; id++) {
        const struct frame *frame = profile_frame_at(profile, id);
        uint64_t key[] = {(uintptr_t)frame->name, (uintptr_t)frame->module, frame->offset};
        numbers[id] = registry_index(registry_intern(&functions, key, sizeof key, sizeof key)) + 1;
    }
    registry_free(&functions);
    return numbers;
}

/* Frames like [libc.so.6] stand for many functions. Neighbours merge, but a second one further
 * down is no proof of a cycle, and folding there would erase the frames in between. */
static bool may_close_cycle(const struct frame *frame)
{
    return frame->name || frame->kind == FRAME_ADDRESS;
}

static struct undo enter_frame(struct folding *folding, frame_id frame)
{
    uint32_t function = folding->function_of[frame], length = folding->length;
    uint32_t position = folding->position_of[function];
    struct undo undo = {folding->path[length], length, position, false};
    bool on_stack = position < length && folding->path[position].function == function;
    if (on_stack &&
        (position == length - 1 || may_close_cycle(profile_frame_at(folding->profile, frame)))) {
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

static void leave_frame(struct folding *folding, frame_id frame, const struct undo *undo)
{
    if (undo->pushed) {
        folding->path[undo->length] = undo->overwritten;
        folding->position_of[folding->function_of[frame]] = undo->position;
    }
    folding->length = undo->length;
}

void recursion_fold(const struct profile *profile, const struct tree *tree, struct tree *out)
{
    struct folding folding = {
        .profile = profile,
        .function_of = number_functions(profile),
        .position_of = alloc_zeroed(profile->frames.count + 1, sizeof(uint32_t)),
        .path = alloc_zeroed(tree->count + 1, sizeof(struct step)),
        .out = out,
    };
    struct undo *undo_at_depth = alloc_zeroed(tree->count, sizeof *undo_at_depth);
    tree_init(out);
    struct walk walk = walk_begin(tree, NULL, 0);
    while (walk_next(&walk)) {
        uint32_t key = tree->nodes[walk.node].key;
        if (walk.entering && walk.depth == 1) {
            folding.path[0] = (struct step){0, tree_child(out, TREE_TOP, key)};
            folding.length = 1;
        } else if (walk.entering) {
            undo_at_depth[walk.depth] = enter_frame(&folding, key);
        } else if (walk.depth > 1) {
            leave_frame(&folding, key, &undo_at_depth[walk.depth]);
        }
        if (walk.entering)
            tree_count(out, folding.path[folding.length - 1].node, tree->self[walk.node]);
    }
    walk_end(&walk);
    free(undo_at_depth);
    free(folding.function_of);
    free(folding.position_of);
    free(folding.path);
}
