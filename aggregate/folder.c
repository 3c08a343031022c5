#include "aggregate/folder.h"

#include <stdlib.h>
#include <string.h>

enum {
    FOLDER_BATCHES = 8,
    STACKS_WORTH_A_THREAD = 2000,
    BATCH_KEYS = 1 << 15,
    BATCH_STACKS = 1 << 11
};

struct folded_step {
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

/* A ring. The caller fills batch `filled`, and the thread folds batch `folded`. */
struct folder_queue {
    struct task_thread task;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, folded;
    bool ended;
    struct batch batches[FOLDER_BATCHES];
};

static void fold(struct folder *folder, uint32_t root, const uint32_t *keys, size_t depth,
                 struct tally tally)
{
    struct tree *tree = folder->tree;
    struct folded_path *path = &folder->paths[root % FOLDER_PATHS];
    struct folded_step *steps = ARRAY_RESERVE(path->steps, depth + 1);
    if (!path->steps.count || steps[0].key != root) {
        steps[0] = (struct folded_step){root, tree_child(tree, TREE_TOP, root)};
        path->steps.count = 1;
    }
    size_t at = 1, known = path->steps.count <= depth ? path->steps.count : depth + 1;
    while (at < known && steps[at].key == keys[depth - at])
        at++;
    if (at <= depth)
        path->steps.count = depth + 1;
    for (node_id node = steps[at - 1].node; at <= depth; at++) {
        node = tree_child(tree, node, keys[depth - at]);
        steps[at] = (struct folded_step){keys[depth - at], node};
    }
    tree_count(tree, steps[depth].node, tally);
}

static void *fold_batches(void *context)
{
    struct folder *folder = context;
    struct folder_queue *queue = folder->queue;
    for (size_t next = 0;; next++) {
        pthread_mutex_lock(&queue->lock);
        queue->folded = next;
        pthread_cond_signal(&queue->changed);
        while (queue->filled == next && !queue->ended)
            pthread_cond_wait(&queue->changed, &queue->lock);
        bool done = queue->filled == next;
        pthread_mutex_unlock(&queue->lock);
        if (done)
            return NULL;
        struct batch batch = queue->batches[next % FOLDER_BATCHES];
        const uint32_t *keys = batch.keys.items;
        for (const struct queued_stack *stack = batch.stacks.items;
             stack < batch.stacks.items + batch.stacks.count; keys += stack++->depth)
            fold(folder, stack->root, keys, stack->depth, stack->tally);
    }
}

static struct batch *batch_being_filled(struct folder_queue *queue)
{
    return &queue->batches[queue->filled % FOLDER_BATCHES];
}

static void hand_over(struct folder_queue *queue, bool is_last)
{
    pthread_mutex_lock(&queue->lock);
    queue->filled += batch_being_filled(queue)->stacks.count > 0;
    queue->ended = is_last;
    pthread_cond_signal(&queue->changed);
    while (!is_last && queue->filled - queue->folded == FOLDER_BATCHES)
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    if (!is_last)
        batch_being_filled(queue)->stacks.count = batch_being_filled(queue)->keys.count = 0;
}

static void start_thread(struct folder *folder)
{
    folder->queue = alloc_zeroed(1, sizeof *folder->queue);
    pthread_mutex_init(&folder->queue->lock, NULL);
    pthread_cond_init(&folder->queue->changed, NULL);
    if (!task_try(&folder->queue->task, true, fold_batches, folder))
        folder_settle(folder);
}

void folder_add(struct folder *folder, uint32_t root, const uint32_t *keys, size_t depth,
                struct tally tally)
{
    if (!folder->queue) {
        fold(folder, root, keys, depth, tally);
        if (folder->may_use_thread && ++folder->stacks == STACKS_WORTH_A_THREAD)
            start_thread(folder);
        return;
    }
    struct batch *batch = batch_being_filled(folder->queue);
    ARRAY_PUSH(batch->stacks, (struct queued_stack){tally, root, depth});
    ARRAY_RESERVE(batch->keys, batch->keys.count + depth);
    if (depth)
        memcpy(batch->keys.items + batch->keys.count, keys, depth * sizeof *keys);
    batch->keys.count += depth;
    if (batch->keys.count >= BATCH_KEYS || batch->stacks.count == BATCH_STACKS)
        hand_over(folder->queue, false);
}

void folder_settle(struct folder *folder)
{
    struct folder_queue *queue = folder->queue;
    folder->may_use_thread = false;
    if (!queue)
        return;
    hand_over(queue, true);
    task_wait(&queue->task);
    for (size_t i = 0; i < FOLDER_BATCHES; i++) {
        free(queue->batches[i].stacks.items);
        free(queue->batches[i].keys.items);
    }
    pthread_mutex_destroy(&queue->lock);
    pthread_cond_destroy(&queue->changed);
    free(queue);
    folder->queue = NULL;
}

void folder_free(struct folder *folder)
{
    folder_settle(folder);
    for (size_t i = 0; i < FOLDER_PATHS; i++)
        free(folder->paths[i].steps.items);
}
