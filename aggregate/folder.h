/* Folds stacks into a tree, in the order in which they are given. Most of a stack is that of its
 * thread's one before, so only the rest is looked up. Once there are many, a second thread does it
 * while the caller decodes more. Set the first two, and leave the rest zero. */
#ifndef FLAMEFOLD_AGGREGATE_FOLDER_H
#define FLAMEFOLD_AGGREGATE_FOLDER_H

#include "aggregate/base/task.h"
#include "aggregate/tree.h"

enum { FOLDER_PATHS = 64 };

struct folder {
    struct tree *tree;
    bool may_use_thread;

    /* The last stack of some root, root first. Step 0 is the root itself. */
    struct folded_path {
        ARRAY(struct folded_step) steps;
    } paths[FOLDER_PATHS];
    size_t stacks;
    struct folder_queue *queue; /* While the second thread runs. */
};

/* `root` is the key of a child of the top. `keys` run leaf first. */
void folder_add(struct folder *folder, uint32_t root, const uint32_t *keys, size_t depth,
                struct tally tally);

/* Until this is called the tree is not the caller's to touch. Later stacks are folded at once. */
void folder_settle(struct folder *folder);

void folder_free(struct folder *folder);

#endif
