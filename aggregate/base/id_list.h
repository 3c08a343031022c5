/* The process, thread or CPU numbers that the user chose. All zeros chooses every one. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_ID_LIST_H
#define FLAMEFOLD_AGGREGATE_BASE_ID_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct id_list {
    int32_t *items;
    size_t count, capacity;
};

static inline bool id_list_allows(const struct id_list *list, int32_t id)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == id)
            return true;
    return list->count == 0;
}

#endif
