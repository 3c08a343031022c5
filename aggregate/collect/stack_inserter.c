#include "aggregate/collect/stack_inserter.h"

#include <stdlib.h>
#include <string.h>

enum {
    QUEUED_BATCHES = 8,
    STACKS_WORTH_A_THREAD = 2000,
    BATCH_KEYS = 1 << 15,
    BATCH_STACKS = 1 << 11
};

struct stack_step {
    uint32_t key;
    node_id node;
};

struct queued_stack {
    struct tally tally;
    uint32_t root;
    size_t depth;
};

struct batch {
    ARRAY(struct queued_stack) stacks;
    ARRAY(uint32_t) keys;
};

/* A ring. The caller fills batch `filled`, and the thread inserts batch `inserted`. */
struct insert_queue {
    struct task_thread task;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, inserted;
    bool ended;
    struct batch batches[QUEUED_BATCHES];
};

static void insert(struct stack_inserter *inserter, uint32_t root, const uint32_t *keys,
                   size_t depth, struct tally tally)
{
    struct tree *tree = inserter->tree;
    struct remembered_stack *last = &inserter->last_stacks[root % REMEMBERED_STACKS];
    struct stack_step *steps = ARRAY_RESERVE(last->steps, depth + 1);
    if (!last->steps.count || steps[0].key != root) {
        steps[0] = (struct stack_step){root, tree_child(tree, TREE_TOP, root)};
        last->steps.count = 1;
    }
    size_t at = 1, known = last->steps.count <= depth ? last->steps.count : depth + 1;
    while (at < known && steps[at].key == keys[depth - at])
        at++;
    if (at <= depth)
        last->steps.count = depth + 1;
    for (node_id node = steps[at - 1].node; at <= depth; at++) {
        node = tree_child(tree, node, keys[depth - at]);
        steps[at] = (struct stack_step){keys[depth - at], node};
    }
    tree_count(tree, steps[depth].node, tally);
}

static void *insert_batches(void *context)
{
    struct stack_inserter *inserter = context;
    struct insert_queue *queue = inserter->queue;
    for (size_t next = 0;; next++) {
        pthread_mutex_lock(&queue->lock);
        queue->inserted = next;
        pthread_cond_signal(&queue->changed);
        while (queue->filled == next && !queue->ended)
            pthread_cond_wait(&queue->changed, &queue->lock);
        bool done = queue->filled == next;
        pthread_mutex_unlock(&queue->lock);
        if (done)
            return NULL;
        struct batch batch = queue->batches[next % QUEUED_BATCHES];
        const uint32_t *keys = batch.keys.items;
        for (const struct queued_stack *stack = batch.stacks.items;
             stack < batch.stacks.items + batch.stacks.count; keys += stack++->depth)
            insert(inserter, stack->root, keys, stack->depth, stack->tally);
    }
}

static struct batch *batch_being_filled(struct insert_queue *queue)
{
    return &queue->batches[queue->filled % QUEUED_BATCHES];
}

static void hand_over(struct insert_queue *queue, bool is_last)
{
    pthread_mutex_lock(&queue->lock);
    queue->filled += batch_being_filled(queue)->stacks.count > 0;
    queue->ended = is_last;
    pthread_cond_signal(&queue->changed);
    while (!is_last && queue->filled - queue->inserted == QUEUED_BATCHES)
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    if (!is_last)
        batch_being_filled(queue)->stacks.count = batch_being_filled(queue)->keys.count = 0;
}

static void start_thread(struct stack_inserter *inserter)
{
    inserter->queue = alloc_zeroed(1, sizeof *inserter->queue);
    pthread_mutex_init(&inserter->queue->lock, NULL);
    pthread_cond_init(&inserter->queue->changed, NULL);
    if (!task_try(&inserter->queue->task, true, insert_batches, inserter))
        stack_inserter_wait(inserter);
}

void stack_inserter_add(struct stack_inserter *inserter, uint32_t root, const uint32_t *keys,
                        size_t depth, struct tally tally)
{
    if (!inserter->queue) {
        insert(inserter, root, keys, depth, tally);
        if (inserter->may_use_thread && ++inserter->stacks == STACKS_WORTH_A_THREAD)
            start_thread(inserter);
        return;
    }
    struct batch *batch = batch_being_filled(inserter->queue);
    ARRAY_PUSH(batch->stacks, (struct queued_stack){tally, root, depth});
    ARRAY_RESERVE(batch->keys, batch->keys.count + depth);
    if (depth)
        memcpy(batch->keys.items + batch->keys.count, keys, depth * sizeof *keys);
    batch->keys.count += depth;
    if (batch->keys.count >= BATCH_KEYS || batch->stacks.count == BATCH_STACKS)
        hand_over(inserter->queue, false);
}

void stack_inserter_wait(struct stack_inserter *inserter)
{
    struct insert_queue *queue = inserter->queue;
    inserter->may_use_thread = false;
    if (!queue)
        return;
    hand_over(queue, true);
    task_wait(&queue->task);
    for (size_t i = 0; i < QUEUED_BATCHES; i++) {
        free(queue->batches[i].stacks.items);
        free(queue->batches[i].keys.items);
    }
    pthread_mutex_destroy(&queue->lock);
    pthread_cond_destroy(&queue->changed);
    free(queue);
    inserter->queue = NULL;
}

void stack_inserter_free(struct stack_inserter *inserter)
{
    stack_inserter_wait(inserter);
    for (size_t i = 0; i < REMEMBERED_STACKS; i++)
        free(inserter->last_stacks[i].steps.items);
}
