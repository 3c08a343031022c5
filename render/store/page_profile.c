#include "render/store/page_profile.h"

#include <stdlib.h>

#include "render/store/embedded.h"

static uint32_t key_of(const struct cell *cell, bool is_node)
{
    return is_node ? cell->node : cell->root;
}

/* A stable counting sort, by node or else by thread. */
static void sort_cells(const struct cell *from, size_t count, bool by_node, size_t keys,
                       struct cell *to)
{
    size_t *next = alloc_zeroed(keys + 1, sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[key_of(&from[i], by_node) + 1]++;
    for (size_t key = 0; key < keys; key++)
        next[key + 1] += next[key];
    for (size_t i = 0; i < count; i++)
        to[next[key_of(&from[i], by_node)]++] = from[i];
    free(next);
}

static bool is_same_row(const struct cell *a, const struct cell *b)
{
    return a->node == b->node && a->root == b->root;
}

/* With the stored numbers of their nodes, and in order of node, thread and bucket. */
static struct cells stored_cells(const struct page_event *event, const uint32_t *numbers,
                                 unsigned doublings)
{
    size_t count = event->cells.count, kept = 0;
    struct cell *items = alloc_zeroed(count, sizeof *items),
                *by_thread = alloc_zeroed(count, sizeof *by_thread);
    for (size_t i = 0; i < count; i++) {
        struct cell cell = event->cells.items[i];
        items[i] =
            (struct cell){numbers[cell.node], cell.root, cell.bucket >> doublings, cell.tally};
    }
    sort_cells(items, count, false, event->threads.count, by_thread);
    sort_cells(by_thread, count, true, event->view->tree.count, items);
    free(by_thread);
    for (size_t i = 0; i < count; i++) {
        if (kept && is_same_row(&items[kept - 1], &items[i]) &&
            items[kept - 1].bucket == items[i].bucket)
            tally_add(&items[kept - 1].tally, items[i].tally);
        else
            items[kept++] = items[i];
    }
    return (struct cells){items, kept, event->cells.bucket_ns << doublings,
                          ((event->cells.buckets - 1) >> doublings) + 1};
}

static uint64_t period_of_cells(const struct cells *cells)
{
    struct tally first = cells->count ? cells->items[0].tally : (struct tally){0};
    uint64_t period = first.samples ? first.weight / first.samples : 0;
    for (size_t i = 0; period && i < cells->count; i++)
        if (cells->items[i].tally.weight != cells->items[i].tally.samples * period)
            return 0;
    return period;
}

static void put_cells(const struct cells *cells, struct buffer *plain)
{
    const struct cell *items = cells->items;
    uint64_t period = period_of_cells(cells);
    buffer_add_varint(plain, cells->count);
    buffer_add_varint(plain, period);
    for (size_t i = 0; i < cells->count; i++)
        buffer_add_varint(plain, items[i].node - (i ? items[i - 1].node : 0));
    for (size_t i = 0; i < cells->count; i++)
        buffer_add_varint(plain, items[i].root);
    for (size_t i = 0; i < cells->count; i++)
        buffer_add_varint(plain, items[i].bucket - (i && is_same_row(&items[i - 1], &items[i])
                                                        ? items[i - 1].bucket
                                                        : 0));
    for (size_t i = 0; i < cells->count; i++)
        buffer_add_varint(plain, items[i].tally.samples);
    for (size_t i = 0; !period && i < cells->count; i++)
        buffer_add_varint(plain, items[i].tally.weight);
}

static void put_texts(const char *const *texts, size_t count, struct buffer *plain)
{
    buffer_add_varint(plain, count);
    for (size_t i = 0; i < count; i++)
        embedded_put_text(plain, texts[i]);
}

static void put_lines(const struct page_event *event, const uint32_t *numbers,
                      uint64_t least_weight, struct source_text source, struct buffer *plain)
{
    struct registry files = {0};
    struct buffer rows = {0};
    size_t count = 0;
    for (size_t i = 0; i < event->lines.count; i++) {
        const struct line_weight *line = &event->lines.items[i];
        uint32_t number = numbers[registry_index(line->function)];
        if (!number || line->total.weight < least_weight)
            continue;
        const char *text = source_text_at(source, line->file, line->line);
        buffer_add_varint(&rows, number - 1);
        buffer_add_varint(
            &rows, line->file ? registry_index(registry_text(&files, span_of(line->file))) + 1 : 0);
        buffer_add_varint(&rows, line->line);
        buffer_add_varint(&rows, line->self.weight);
        buffer_add_varint(&rows, line->total.weight);
        embedded_put_text(&rows, text ? text : "");
        count++;
    }
    put_texts((const char *const *)files.items, files.count, plain);
    buffer_add_varint(plain, count);
    buffer_add_span(plain, buffer_span(&rows));
    buffer_free(&rows);
    registry_free(&files);
}

static void put_marks(const struct page_event *event, const uint32_t *numbers, struct buffer *plain)
{
    const struct tree *tree = &event->view->tree;
    uint8_t *marks = alloc_zeroed(tree->count, sizeof *marks);
    size_t count = 0;
    for (node_id id = 0; event->node_marks && id < tree->count; id++) {
        if (id == TREE_TOP || numbers[id] != numbers[tree->nodes[id].parent]) {
            marks[numbers[id]] = event->node_marks[id];
            count++;
        }
    }
    buffer_add_varint(plain, count);
    for (size_t i = 0; i < count; i++)
        buffer_add_varint(plain, marks[i]);
    free(marks);
}

static void put_function_figures(const struct page_event *event, const uint32_t *numbers,
                                 struct buffer *plain)
{
    size_t all = event->view->frames.functions.count, count = 0;
    struct page_function *stored = alloc_zeroed(all + 1, sizeof *stored);
    for (size_t i = 0; (event->node_marks || event->is_thinned) && i < all; i++) {
        stored[numbers[i]] = event->functions[i];
        count += numbers[i] > 0;
    }
    buffer_add_varint(plain, count);
    for (const struct page_function *function = stored + 1; function <= stored + count;
         function++) {
        buffer_add_varint(plain, function->self_mark);
        buffer_add_varint(plain, function->total_mark);
        buffer_add_varint(plain, function->totals[0]);
        buffer_add_varint(plain, function->totals[1]);
    }
    free(stored);
}

bool page_profile_put(const struct page_event *event, struct page_detail detail,
                      struct source_text source, struct buffer *plain)
{
    size_t functions = event->view->frames.functions.count;
    bool *is_listed = event->is_thinned ? alloc_zeroed(functions, sizeof *is_listed) : NULL;
    for (size_t i = 0; is_listed && i < functions; i++)
        is_listed[i] = event->functions[i].totals[0] >= detail.least_weight ||
                       (event->node_marks && event->functions[i].totals[1] >= detail.least_weight);
    struct embedded_numbers numbers = {.is_listed = is_listed};
    bool is_readable = embedded_put_stacks(event->view, 0, plain, &numbers);
    struct cells cells = stored_cells(event, numbers.of_node, detail.doublings);
    buffer_add_varint(plain, cells.bucket_ns);
    buffer_add_varint(plain, cells.buckets);
    put_texts(event->threads.items, event->threads.count, plain);
    put_cells(&cells, plain);
    put_lines(event, numbers.of_function, detail.least_weight, source, plain);
    put_marks(event, numbers.of_node, plain);
    put_function_figures(event, numbers.of_function, plain);
    free(cells.items);
    free(is_listed);
    free(numbers.of_node);
    free(numbers.of_function);
    return is_readable && plain->size <= ALWAYS_INFLATED;
}
