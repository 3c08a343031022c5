#include "aggregate/totals/usage.h"

#include <stdlib.h>

static int compare_threads(const struct thread_usage *a, const struct thread_usage *b)
{
    int order = strcmp(a->name, b->name);
    if (!order)
        order = COMPARE(a->tid, b->tid);
    return order ? order : COMPARE(a->pid, b->pid);
}

static int compare_by_time(const void *left, const void *right)
{
    const struct thread_usage *a = left, *b = right;
    int order = a->running != b->running ? COMPARE(b->running, a->running)
                                         : COMPARE(b->waiting, a->waiting);
    return order ? order : compare_threads(a, b);
}

static int compare_by_bytes(const void *left, const void *right)
{
    const struct thread_usage *a = left, *b = right;
    int order = a->allocated != b->allocated ? COMPARE(b->allocated, a->allocated)
                                             : COMPARE(b->freed, a->freed);
    return order ? order : compare_threads(a, b);
}

static int compare_cpus(const void *a, const void *b)
{
    return COMPARE((*(const struct cpu_activity *const *)a)->cpu,
                   (*(const struct cpu_activity *const *)b)->cpu);
}

static void add_root(struct registry *threads, const struct view *view, uint32_t index,
                     uint64_t weight)
{
    const struct root *root = view->profile->roots.items[index];
    const char *name = view->roots[index].thread, *event = root->event->name;
    struct thread_usage key = {
        .name = name ? name : "[unknown]", .pid = root->pid, .tid = root->tid};
    struct thread_usage *thread =
        registry_intern(threads, &key, offsetof(struct thread_usage, running), sizeof key);
    thread->running += strcmp(event, ON_CPU) == 0 ? weight : 0;
    thread->waiting += strcmp(event, OFF_CPU) == 0 ? weight : 0;
    thread->allocated += strcmp(event, PAGE_ALLOC) == 0 ? weight : 0;
    thread->freed += strcmp(event, PAGE_FREE) == 0 ? weight : 0;
    const struct root_activity *activity =
        registry_find(&view->profile->activity.roots, &index, sizeof index);
    if (activity) {
        thread->switches += activity->switches;
        if (activity->longest_wait.length > thread->longest_wait.length)
            thread->longest_wait = activity->longest_wait;
    }
}

void usage_build(struct usage *usage, const struct view *view)
{
    const struct profile *profile = view->profile;
    struct registry threads = {0};
    struct tally *totals = NULL;
    *usage = (struct usage){0};
    for (node_id id = 1; id < profile->tree.count; id++) {
        struct node node = profile->tree.nodes[id];
        const struct root *root = node.parent == TREE_TOP ? profile->roots.items[node.key] : NULL;
        if (!root || !event_is_derived(root->event->name) || !view->roots[node.key].allowed)
            continue;
        totals = totals ? totals : tree_totals(&profile->tree);
        add_root(&threads, view, node.key, totals[id].weight);
    }
    for (size_t i = 0; i < threads.count; i++) {
        const struct thread_usage *thread = threads.items[i];
        if (thread->running || thread->waiting)
            ARRAY_PUSH(usage->scheduled, *thread);
        if (thread->allocated || thread->freed)
            ARRAY_PUSH(usage->allocating, *thread);
    }
    for (size_t i = 0; i < profile->activity.cpus.count; i++)
        ARRAY_PUSH(usage->cpus, profile->activity.cpus.items[i]);
    ARRAY_SORT(usage->scheduled, compare_by_time);
    ARRAY_SORT(usage->allocating, compare_by_bytes);
    ARRAY_SORT(usage->cpus, compare_cpus);
    registry_free(&threads);
    free(totals);
}

void usage_free(struct usage *usage)
{
    free(usage->scheduled.items);
    free(usage->allocating.items);
    free(usage->cpus.items);
}
