/* An open-addressed map from 64-bit keys to non-zero 32-bit values, for the look-ups made once a
 * frame, where a chained table's pointer chasing costs four times as much. All zeros is empty. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_FLAT_TABLE_H
#define FLAMEFOLD_AGGREGATE_BASE_FLAT_TABLE_H

#include "aggregate/base/hash.h"

struct flat_slot {
    uint64_t key;
    uint32_t value; /* 0 in a free slot. */
};

struct flat_table {
    struct flat_slot *slots;
    size_t count, capacity; /* The capacity is a power of two. */
};

static inline struct flat_slot *flat_table_probe(const struct flat_table *table, uint64_t key)
{
    size_t mask = table->capacity - 1, at = (size_t)hash_integer(key) & mask;
    while (table->slots[at].value && table->slots[at].key != key)
        at = (at + 1) & mask;
    return &table->slots[at];
}

/* The key's value, or 0. */
static inline uint32_t flat_table_get(const struct flat_table *table, uint64_t key)
{
    return table->count ? flat_table_probe(table, key)->value : 0;
}

/* Adds the key or replaces its value, which must not be 0. */
void flat_table_put(struct flat_table *table, uint64_t key, uint32_t value);
void flat_table_free(struct flat_table *table);

#endif
