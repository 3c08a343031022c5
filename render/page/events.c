#include "render/page/events.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/totals/summary.h"
#include "render/graph/difference.h"
#include "render/graph/packing.h"

/* Further threads share a row, and lighter frames of a comparison are not tested. */
enum { MOST_THREADS = 200, MOST_TESTED_NODES = 30000 };

struct page_thread {
    const char *name; /* With the tid, the key. */
    int64_t tid;
    struct tally total;
    uint32_t rank;
};

static int compare_threads(const void *left, const void *right)
{
    const struct page_thread *a = *(struct page_thread *const *)left,
                             *b = *(struct page_thread *const *)right;
    int order = tally_compare(a->total, b->total);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : COMPARE(a->tid, b->tid);
}

static struct page_thread *thread_of(struct registry *threads, const struct view *view,
                                     uint32_t root)
{
    struct page_thread key = {.name = view->roots[root].thread ? view->roots[root].thread : "all",
                              .tid = profile_root_at(view->profile, root)->tid};
    return registry_intern(threads, &key, offsetof(struct page_thread, total), sizeof key);
}

/* Lists the threads, heaviest first, and gives each cell its thread in place of its root. */
static void number_threads(struct page_event *event, struct registry *texts)
{
    const struct view *view = event->view;
    struct registry threads = {0};
    struct page_thread **by_root = alloc_zeroed(view->profile->roots.count, sizeof *by_root);
    for (uint32_t root = 0; root < view->profile->roots.count; root++)
        if (!tally_is_empty(view->roots[root].total))
            tally_add(&(by_root[root] = thread_of(&threads, view, root))->total,
                      view->roots[root].total);
    struct page_thread **sorted = alloc_copy(threads.items, threads.count * sizeof *sorted);
    sort_items(sorted, threads.count, sizeof *sorted, compare_threads);
    for (uint32_t i = 0; i < threads.count; i++) {
        struct page_thread *thread = sorted[i];
        thread->rank = i < MOST_THREADS ? i : MOST_THREADS;
        if (i < MOST_THREADS)
            ARRAY_PUSH(event->threads,
                       thread->tid == NO_ID
                           ? thread->name
                           : registry_format(texts, "%s (%d)", thread->name, (int)thread->tid));
    }
    if (threads.count > MOST_THREADS)
        ARRAY_PUSH(event->threads,
                   registry_format(texts, "%zu other threads", threads.count - MOST_THREADS));
    for (struct cell *cell = event->cells.items;
         cell && cell < event->cells.items + event->cells.count; cell++)
        cell->root = by_root[cell->root] ? by_root[cell->root]->rank : 0;
    free(sorted);
    free(by_root);
    registry_free(&threads);
}

struct page_event page_event_of_view(const struct view *view, struct registry *texts)
{
    struct page_event event = {
        .view = view, .cells = cells_of(view), .lines = line_weights_of(view)};
    number_threads(&event, texts);
    struct summary summary;
    summary_build(&summary, view);
    event.functions = alloc_zeroed(view->frames.functions.count, sizeof *event.functions);
    for (size_t i = 0; i < summary.functions.count; i++) {
        const struct function_total *row = &summary.functions.items[i];
        event.functions[registry_index(row->function)] =
            (struct page_function){.totals = {row->total.weight, row->total.samples}};
    }
    summary_free(&summary);
    return event;
}

static uint8_t mark_of(const struct comparison *comparison, struct change change,
                       struct registry *colours)
{
    return (uint8_t)registry_index(
        registry_text(colours, span_of(difference_colour(comparison, change))));
}

static uint64_t scaled(double weight, double scale)
{
    return (uint64_t)fmin(round(weight * scale), 0x1p62);
}

static void mark_nodes(struct page_event *event, const struct comparison *comparison,
                       struct registry *colours)
{
    const struct run_table *table = &comparison->table;
    const struct tree *tree = &table->view.tree;
    struct packed_profile tested = {.view = &table->view};
    uint64_t least_weight = packing_least_weight(&tested, MOST_TESTED_NODES);
    uint32_t *keys = alloc_zeroed(tree->count, sizeof *keys), count = 0;
    for (node_id id = 1; id < tree->count; id++)
        keys[id] = table->view.totals[id].weight >= least_weight ? count++ : NO_KEY;
    struct amount *series = run_table_series(table, keys, count, true);
    event->node_marks = alloc_zeroed(tree->count, sizeof *event->node_marks);
    event->node_marks[TREE_TOP] = mark_of(comparison, comparison->changes.whole, colours);
    for (node_id id = 1; id < tree->count; id++)
        if (keys[id] != NO_KEY)
            event->node_marks[id] = mark_of(
                comparison,
                changes_test_part(&comparison->changes, &series[keys[id] * table->count], false),
                colours);
    free(series);
    free(keys);
}

struct page_event page_event_of_comparison(const struct comparison *comparison, double scale,
                                           struct registry *colours)
{
    const struct view *view = &comparison->table.view;
    const struct changes *changes = &comparison->changes;
    struct page_event event = {.view = view, .cells.buckets = 1};
    event.cells.items = alloc_zeroed(view->tree.count * SIDES, sizeof *event.cells.items);
    for (node_id id = 0; id < view->tree.count; id++) {
        const double weights[SIDES] = {changes->nodes[id].before, changes->nodes[id].after};
        for (uint32_t side = BASE; side < SIDES; side++)
            if (weights[side] > 0)
                event.cells.items[event.cells.count++] =
                    (struct cell){id, side, 0, {0, scaled(weights[side], scale)}};
    }
    ARRAY_PUSH(event.threads, "base");
    ARRAY_PUSH(event.threads, "head");

    const char *const first_colours[] = {[MARK_UNTESTED] = "#f1f2f4",
                                         [MARK_NOISE] = DIFFERENCE_LEGEND[2].colour,
                                         [MARK_MORE] = DIFFERENCE_LEGEND[0].colour,
                                         [MARK_LESS] = DIFFERENCE_LEGEND[1].colour};
    for (size_t i = 0; i < COUNT_OF(first_colours); i++)
        registry_text(colours, span_of(first_colours[i]));
    mark_nodes(&event, comparison, colours);
    event.functions = alloc_zeroed(view->frames.functions.count, sizeof *event.functions);
    for (size_t i = 0; i < view->frames.functions.count; i++) {
        struct change self = changes->functions[i].self, total = changes->functions[i].total;
        event.functions[i] =
            (struct page_function){mark_of(comparison, self, colours),
                                   mark_of(comparison, total, colours),
                                   {scaled(total.before, scale), scaled(total.after, scale)}};
    }
    return event;
}

void page_event_free(struct page_event *event)
{
    free(event->cells.items);
    free(event->threads.items);
    free(event->lines.items);
    free(event->node_marks);
    free(event->functions);
}
