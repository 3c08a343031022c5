/* Inserts stacks into a call tree, in the order in which they are given. A stack mostly starts as
 * the previous one of its thread did, so only the rest is looked up. After many stacks a second
 * thread takes over the inserting, while the caller decodes more. Set the first three fields, and
 * leave the rest zero. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_STACK_INSERTER_H
#define FLAMEFOLD_AGGREGATE_COLLECT_STACK_INSERTER_H

#include "aggregate/model/times.h"

enum { REMEMBERED_STACKS = 64 };

struct stack_inserter {
    struct tree *tree;
    struct times *times;
    bool may_use_thread;

    /* A slot holds the last stack of some root, outermost frame first. The caller has its keys, and
     * whoever inserts has its nodes, of which the first is the root's. */
    struct remembered_stack {
        uint32_t root;
        ARRAY(uint32_t) keys;
    } last_stacks[REMEMBERED_STACKS];
    struct node_path {
        node_id *items;
        size_t count, capacity;
    } last_nodes[REMEMBERED_STACKS];
    size_t stacks;
    struct insert_queue *queue; /* While the second thread runs. */
};

/* `root` is the key of a child of the top. `keys` run leaf first. */
void stack_inserter_add(struct stack_inserter *inserter, uint32_t root, const uint32_t *keys,
                        size_t depth, struct tally tally, struct time_span when);

/* Returns when every stack is in the tree; until then the caller must not touch it. Later stacks
 * are inserted without a second thread. */
void stack_inserter_wait(struct stack_inserter *inserter);

void stack_inserter_free(struct stack_inserter *inserter);

#endif
