#include "aggregate/totals/timeline.h"

#include <stdlib.h>

#include "aggregate/totals/waits.h"

enum { MOST_THREADS = 8 };

static bool is_same_thread(const struct view *view, uint32_t a, uint32_t b)
{
    const struct root *first = profile_root_at(view->profile, a),
                      *second = profile_root_at(view->profile, b);
    return first->tid == second->tid && view->roots[a].thread == view->roots[b].thread;
}

/* Marks the roots of the thread that has the heaviest root not yet `done`. Returns its name, or
 * NULL if no thread is left that is a notable part of the view. */
static const char *choose_thread(const struct view *view, bool *done, bool *chosen)
{
    uint32_t count = (uint32_t)view->profile->roots.count, heaviest = count;
    for (uint32_t i = 0; i < count; i++)
        if (!done[i] &&
            (heaviest == count || view->roots[i].total.weight > view->roots[heaviest].total.weight))
            heaviest = i;
    uint64_t weight = 0;
    for (uint32_t i = 0; heaviest < count && i < count; i++) {
        chosen[i] = is_same_thread(view, i, heaviest);
        done[i] |= chosen[i];
        weight += chosen[i] ? view->roots[i].total.weight : 0;
    }
    bool is_notable = weight > view->total.weight / 50 && weight < view->total.weight;
    return is_notable ? view->roots[heaviest].thread : NULL;
}

static int compare_starts(const void *left, const void *right)
{
    const struct episode *a = left, *b = right;
    int order = COMPARE(a->stretches.items[0].from, b->stretches.items[0].from);
    order = order ? order : COMPARE(a->kind, b->kind);
    if (order)
        return order;
    if (a->function)
        return shown_function_compare(a->function, b->function);
    return strcmp(a->thread ? a->thread : "", b->thread ? b->thread : "");
}

/* A program has not stalled if it only allocates nothing, if it runs nothing that the filters keep,
 * or if its samples were lost. */
static bool sees_all_running(const struct view *view)
{
    struct input inputs = profile_sum_of_inputs(view->profile);
    struct span event = span_of(view->event.name);
    bool is_cpu_time = span_is(event, "cpu") || span_is(event, ON_CPU) ||
                       span_has(event, "clock") || span_has(event, "cycles");
    return is_cpu_time && !inputs.lost && !view_is_filtered(view);
}

static void add_episodes(struct timeline *timeline, const struct view *view,
                         const struct all_series *all, const char *thread)
{
    if (sees_all_running(view))
        episodes_add_stalls(&timeline->episodes, all, thread);
    episodes_add_bursts(&timeline->episodes, view, all, thread);
}

/* One thread's burst may be a small share of all, and others may run while it stalls. A thread that
 * comes and goes, as each compiler in a build does, has no usual behaviour to differ from. */
static void add_threads_episodes(struct timeline *timeline, const struct view *view,
                                 const struct cells *cells, const struct first_frame *first_frames,
                                 uint32_t whole_length)
{
    bool *done = alloc_zeroed(view->profile->roots.count, sizeof *done);
    bool *chosen = alloc_zeroed(view->profile->roots.count, sizeof *chosen);
    const char *thread;
    for (size_t i = 0; i < MOST_THREADS && timeline->episodes.count < MOST_EPISODES &&
                       (thread = choose_thread(view, done, chosen));
         i++) {
        if (chore_of_thread(span_of(thread)))
            continue;
        struct all_series all;
        series_build(&all, view, cells, first_frames, chosen);
        if (all.end - all.first >= whole_length / 2)
            add_episodes(timeline, view, &all, thread);
        series_free(&all);
    }
    free(chosen);
    free(done);
}

static void find_episodes(struct timeline *timeline, const struct view *view,
                          const struct cells *cells)
{
    struct first_frame *first_frames = series_first_frames(view, &timeline->too_deep);
    struct all_series all;
    series_build(&all, view, cells, first_frames, NULL);
    add_episodes(timeline, view, &all, NULL);
    uint32_t length = all.end - all.first;
    series_free(&all);
    add_threads_episodes(timeline, view, cells, first_frames, length);
    free(first_frames);
    ARRAY_SORT(timeline->episodes, compare_starts);
}

void timeline_build(struct timeline *timeline, const struct view *view)
{
    *timeline = (struct timeline){0};
    if (!view->total.weight || !view->profile->times.cells.count)
        return;
    struct cells cells = cells_of(view);
    timeline->bucket_ns = cells.bucket_ns;
    timeline->buckets = cells.buckets;
    /* Idle threads wait all the time, so shares of the waiting say nothing. */
    if (cells.bucket_ns && !view_is_of_waits(view))
        find_episodes(timeline, view, &cells);
    free(cells.items);
}

void timeline_free(struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->episodes.count; i++)
        free(timeline->episodes.items[i].stretches.items);
    free(timeline->episodes.items);
}
