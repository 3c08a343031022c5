#include "src/symbolize/elf/ranges.h"

#include "aggregate/base/alloc.h"

void ranges_add(struct ranges *ranges, uint64_t start, uint64_t end, void *value)
{
    struct range range = {start, end, value, (uint32_t)ranges->count, 0};
    if (start < end)
        ARRAY_PUSH(*ranges, range);
}

static int compare_ranges(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->order, b->order);
}

/* Like `enclosing`, both `from` and the result are 1 + an index, or 0. */
static uint32_t innermost(const struct ranges *ranges, uint32_t from, uint64_t address)
{
    while (from && ranges->items[from - 1].end <= address)
        from = ranges->items[from - 1].enclosing;
    return from;
}

void ranges_finish(struct ranges *ranges)
{
    ARRAY_SORT(*ranges, compare_ranges);
    for (uint32_t i = 0; i < ranges->count; i++)
        ranges->items[i].enclosing = innermost(ranges, i, ranges->items[i].start);
}

void *ranges_find(const struct ranges *ranges, uint64_t address)
{
    uint32_t after = 0;
    for (size_t left = ranges->count; left > 0;) {
        size_t half = left / 2;
        if (ranges->items[after + half].start <= address) {
            after += (uint32_t)half + 1;
            left -= half + 1;
        } else {
            left = half;
        }
    }
    uint32_t found = innermost(ranges, after, address);
    return found ? ranges->items[found - 1].value : NULL;
}
