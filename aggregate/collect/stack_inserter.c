#include "aggregate/collect/stack_inserter.h"

#include <stdlib.h>
#include <string.h>

#include "aggregate/base/task.h"

enum {
    QUEUED_BATCHES = 8,
    STACKS_WORTH_A_THREAD = 2000,
    BATCH_KEYS = 1 << 15,
    BATCH_STACKS = 1 << 11
};

struct queued_stack {
    struct tally tally;
    struct time_span when;
    uint32_t root;
    uint32_t shared; /* How many of its outer frames are those of its slot's last stack. */
    uint32_t fresh;  /* How many follow. */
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

/* `keys` are the fresh ones, outermost first. */
static void insert(struct stack_inserter *inserter, const struct queued_stack *stack,
                   const uint32_t *keys)
{
    struct tree *tree = inserter->tree;
    struct node_path *last = &inserter->last_nodes[stack->root % REMEMBERED_STACKS];
    node_id *nodes = ARRAY_RESERVE(*last, (size_t)stack->shared + stack->fresh + 1) + stack->shared;
    if (!stack->shared)
        nodes[0] = tree_child(tree, TREE_TOP, stack->root);
    for (size_t i = 0; i < stack->fresh; i++)
        nodes[i + 1] = tree_child(tree, nodes[i], keys[i]);
    tree_count(tree, nodes[stack->fresh], stack->tally);
    if (stack->when.from != NO_TIME)
        times_add(inserter->times, nodes[stack->fresh], stack->when, stack->tally);
}

/* Makes the stack its slot's last, and returns the keys in which it differs from the one before. */
static const uint32_t *remember(struct stack_inserter *inserter, struct queued_stack *stack,
                                const uint32_t *keys, size_t depth)
{
    struct remembered_stack *last = &inserter->last_stacks[stack->root % REMEMBERED_STACKS];
    size_t usable = last->root == stack->root ? last->keys.count : 0, shared = 0;
    usable = usable < depth ? usable : depth;
    uint32_t *known = ARRAY_RESERVE(last->keys, depth);
    while (shared < usable && known[shared] == keys[depth - 1 - shared])
        shared++;
    for (size_t i = shared; i < depth; i++)
        known[i] = keys[depth - 1 - i];
    last->root = stack->root;
    last->keys.count = depth;
    stack->shared = (uint32_t)shared;
    stack->fresh = (uint32_t)(depth - shared);
    return known + shared;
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
             stack < batch.stacks.items + batch.stacks.count; keys += stack++->fresh)
            insert(inserter, stack, keys);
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
                        size_t depth, struct tally tally, struct time_span when)
{
    struct queued_stack stack = {.tally = tally, .when = when, .root = root};
    const uint32_t *fresh = remember(inserter, &stack, keys, depth);
    if (!inserter->queue) {
        insert(inserter, &stack, fresh);
        if (inserter->may_use_thread && ++inserter->stacks == STACKS_WORTH_A_THREAD)
            start_thread(inserter);
        return;
    }
    struct batch *batch = batch_being_filled(inserter->queue);
    ARRAY_PUSH(batch->stacks, stack);
    ARRAY_RESERVE(batch->keys, batch->keys.count + stack.fresh);
    memcpy(batch->keys.items + batch->keys.count, fresh, stack.fresh * sizeof *fresh);
    batch->keys.count += stack.fresh;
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
    for (size_t i = 0; i < REMEMBERED_STACKS; i++) {
        free(inserter->last_stacks[i].keys.items);
        free(inserter->last_nodes[i].items);
    }
}
