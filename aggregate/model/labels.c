#include "aggregate/model/labels.h"

#include <stdlib.h>

static int compare_labels(const void *first, const void *second)
{
    const struct label *a = first, *b = second;
    int order = strcmp(a->key, b->key);
    if (!order)
        order = strcmp(a->value, b->value);
    if (order)
        return order;
    return a->unit && b->unit ? strcmp(a->unit, b->unit) : COMPARE(!a->unit, !b->unit);
}

const struct label_set *label_set_intern(struct registry *sets, const struct label *labels,
                                         size_t count)
{
    if (!count)
        return NULL;
    struct label_set *set = alloc_zeroed(1, sizeof *set + count * sizeof *labels);
    memcpy(set->items, labels, count * sizeof *labels);
    sort_items(set->items, count, sizeof *labels, compare_labels);
    for (size_t i = 0; i < count; i++)
        if (!set->count || compare_labels(&set->items[set->count - 1], &set->items[i]) != 0)
            set->items[set->count++] = set->items[i];
    size_t size = sizeof *set + set->count * sizeof *labels;
    const struct label_set *interned = registry_intern(sets, set, size, size);
    free(set);
    return interned;
}

const struct label *label_set_find(const struct label_set *set, struct span key, size_t *count)
{
    const struct label *first = NULL;
    *count = 0;
    for (size_t i = 0; set && i < set->count; i++) {
        if (!span_is(key, set->items[i].key))
            continue;
        if (!first)
            first = &set->items[i];
        ++*count;
    }
    return first;
}
