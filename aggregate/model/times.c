#include "aggregate/model/times.h"

#include <stdlib.h>
#include <string.h>

/* Over a century, and low enough that no end of a bucket overflows. */
static const uint64_t LATEST_NS = (uint64_t)1 << 62;

static int compare_buckets(const void *a, const void *b)
{
    return COMPARE(((const struct time_cell *)a)->bucket, ((const struct time_cell *)b)->bucket);
}

static void sort_by_bucket(struct time_cell *cells, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && cells[sorted - 1].bucket <= cells[sorted].bucket)
        sorted++;
    if (sorted < count)
        qsort(cells, count, sizeof *cells, compare_buckets);
}

/* A counting sort by node. Each node's cells are mostly in order of time already. */
static void sort_cells(struct times *times)
{
    size_t count = times->cells.count, nodes = 0;
    const struct time_cell *cells = times->cells.items;
    for (size_t i = 0; i < count; i++)
        nodes = cells[i].node < nodes ? nodes : cells[i].node + (size_t)1;
    uint32_t *ends = alloc_zeroed(nodes + 1, sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[cells[i].node + 1]++;
    for (size_t node = 0; node < nodes; node++)
        ends[node + 1] += ends[node];
    struct time_cell *sorted = alloc_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[ends[cells[i].node]++] = cells[i];
    for (size_t node = 0, start = 0; node < nodes; start = ends[node++])
        sort_by_bucket(sorted + start, ends[node] - start);
    free(ends);
    free(times->cells.items);
    times->cells.items = sorted;
    times->cells.capacity = count;
}

static void merge_neighbours(struct times *times)
{
    struct time_cell *cells = times->cells.items;
    size_t kept = 0;
    for (size_t i = 0; i < times->cells.count; i++) {
        if (kept && cells[kept - 1].node == cells[i].node &&
            cells[kept - 1].bucket == cells[i].bucket)
            tally_add(&cells[kept - 1].tally, cells[i].tally);
        else
            cells[kept++] = cells[i];
    }
    times->cells.count = kept;
}

/* Cells that now share a bucket are merged when the table is next settled. */
static void double_buckets(struct times *times)
{
    for (size_t i = 0; i < times->cells.count; i++)
        times->cells.items[i].bucket /= 2;
    times->buckets = (times->buckets + 1) / 2;
    times->doublings++;
}

bool times_is_bucket_width(uint64_t ns)
{
    uint64_t multiple = ns / NARROWEST_BUCKET_NS;
    return ns && ns % NARROWEST_BUCKET_NS == 0 && !(multiple & (multiple - 1)) &&
           ns <= 2 * LATEST_NS / MOST_BUCKETS;
}

void times_widen_to(struct times *times, uint64_t bucket_ns)
{
    while (times_bucket_ns(times) < bucket_ns && times_bucket_ns(times) < LATEST_NS / MOST_BUCKETS)
        double_buckets(times);
}

static void forget_last_cells(struct times *times)
{
    free(times->last_cells.items);
    memset(&times->last_cells, 0, sizeof times->last_cells);
}

void times_settle(struct times *times)
{
    sort_cells(times);
    merge_neighbours(times);
    while (times->cells.count > MOST_CELLS && times->buckets > FEWEST_BUCKETS) {
        double_buckets(times);
        merge_neighbours(times);
    }
    times->settled_count = times->cells.count;
    forget_last_cells(times);
}

void times_renumber(struct times *times, const node_id *places)
{
    for (size_t i = 0; i < times->cells.count; i++)
        times->cells.items[i].node = places[times->cells.items[i].node];
    forget_last_cells(times);
}

static void add_to_cell(struct times *times, node_id node, uint32_t bucket, struct tally tally)
{
    while (times->last_cells.count <= node)
        ARRAY_PUSH(times->last_cells, 0);
    uint32_t *last = &times->last_cells.items[node];
    if (*last && times->cells.items[*last - 1].bucket == bucket) {
        tally_add(&times->cells.items[*last - 1].tally, tally);
    } else if (!tally_is_empty(tally)) {
        ARRAY_PUSH(times->cells, (struct time_cell){node, bucket, tally});
        *last = (uint32_t)times->cells.count;
        times->buckets = bucket < times->buckets ? times->buckets : bucket + 1;
    }
}

void times_add(struct times *times, node_id node, struct time_span span, struct tally tally)
{
    if (span.from >= LATEST_NS || span.length > LATEST_NS - span.from)
        return;
    uint64_t last_ns = span.from + (span.length ? span.length - 1 : 0);
    while (last_ns / times_bucket_ns(times) >= MOST_BUCKETS)
        double_buckets(times);
    uint64_t width = times_bucket_ns(times), given = 0;
    uint32_t bucket = (uint32_t)(span.from / width);
    for (; (bucket + 1) * width <= last_ns; bucket++) {
        long double passed = (long double)((bucket + 1) * width - span.from);
        uint64_t due = (uint64_t)(tally.weight * passed / span.length + 0.5L);
        add_to_cell(times, node, bucket, (struct tally){tally.samples, due - given});
        tally.samples = 0;
        given = due;
    }
    add_to_cell(times, node, bucket, (struct tally){tally.samples, tally.weight - given});
    if (times->cells.count > MOST_CELLS / 2 + 2 * times->settled_count)
        times_settle(times);
}

struct times times_moved(const struct times *times, const node_id *places)
{
    struct times moved = {.doublings = times->doublings, .buckets = times->buckets};
    ARRAY_RESERVE(moved.cells, times->cells.count);
    for (size_t i = 0; i < times->cells.count; i++) {
        struct time_cell cell = times->cells.items[i];
        cell.node = places[cell.node];
        if (cell.node != TREE_TOP)
            ARRAY_PUSH(moved.cells, cell);
    }
    times_settle(&moved);
    return moved;
}

void times_merge(struct times *times, const struct times *other, const node_id *places)
{
    while (times->doublings < other->doublings)
        double_buckets(times);
    for (size_t i = 0; i < other->cells.count; i++) {
        struct time_cell cell = other->cells.items[i];
        add_to_cell(times, places[cell.node], cell.bucket >> (times->doublings - other->doublings),
                    cell.tally);
    }
}

void times_free(struct times *times)
{
    free(times->cells.items);
    free(times->last_cells.items);
}
