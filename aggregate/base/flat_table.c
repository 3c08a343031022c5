#include "aggregate/base/flat_table.h"

#include <stdlib.h>

#include "aggregate/base/alloc.h"

static void grow(struct flat_table *table)
{
    struct flat_table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 16;
    table->slots = alloc_zeroed(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *flat_table_probe(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void flat_table_put(struct flat_table *table, uint64_t key, uint32_t value)
{
    if (table->count >= table->capacity / 4 * 3)
        grow(table);
    struct flat_slot *slot = flat_table_probe(table, key);
    table->count += !slot->value;
    *slot = (struct flat_slot){key, value};
}

void flat_table_free(struct flat_table *table)
{
    free(table->slots);
    *table = (struct flat_table){0};
}
