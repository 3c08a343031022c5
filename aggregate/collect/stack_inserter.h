/* Inserts stacks into a call tree, in the order in which they are given. A stack mostly starts as
 * the previous one of its thread did, so only the rest is looked up. After many stacks a second
 * thread takes over the inserting, while the caller decodes more. Set the first two fields, and
 * leave the rest zero. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_STACK_INSERTER_H
#define FLAMEFOLD_AGGREGATE_COLLECT_STACK_INSERTER_H

#include "aggregate/base/task.h"
#include "aggregate/model/tree.h"

enum { REMEMBERED_STACKS = 64 };

struct stack_inserter {
    struct tree *tree;
    bool may_use_thread;

    /* The last stack of some root, root first. Step 0 is the root itself. */
    struct remembered_stack {
        ARRAY(struct stack_step) steps;
    } last_stacks[REMEMBERED_STACKS];
    size_t stacks;
    struct insert_queue *queue; /* While the second thread runs. */
};

/* `root` is the key of a child of the top. `keys` run leaf first. */
void stack_inserter_add(struct stack_inserter *inserter, uint32_t root, const uint32_t *keys,
                        size_t depth, struct tally tally);

/* Returns when every stack is in the tree; until then the caller must not touch it. Later stacks
 * are inserted without a second thread. */
void stack_inserter_wait(struct stack_inserter *inserter);

void stack_inserter_free(struct stack_inserter *inserter);

#endif
