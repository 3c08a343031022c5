/* Heap allocation. Running out of memory ends the program, here and nowhere else, so none of
 * these functions returns NULL. Release what they return with free(). */
#ifndef FLAMEFOLD_AGGREGATE_BASE_ALLOC_H
#define FLAMEFOLD_AGGREGATE_BASE_ALLOC_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growable array. All zeros is an empty one; free(array.items) releases it. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `needed` items. Pointers into the array do not survive it. */
#define ARRAY_RESERVE(array, needed)                                                               \
    ((array).items = alloc_grow((array).items, &(array).capacity, needed, sizeof *(array).items))

#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array).count + 1), (array).items[(array).count++] = (__VA_ARGS__))

#define ARRAY_SORT(array, compare)                                                                 \
    sort_items((array).items, (array).count, sizeof *(array).items, compare)

/* The one array that is passed between modules. */
struct text_list {
    const char **items;
    size_t count, capacity;
};

/* -1, 0 or 1, as a comparison function returns. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Makes the allocator return large arrays to the system when they are freed. Call it first. */
void alloc_init(void);

_Noreturn void alloc_failed(void);
void *alloc_zeroed(size_t count, size_t size);
void *alloc_resize(void *items, size_t count, size_t size);
void *alloc_copy(const void *bytes, size_t size);

/* qsort, but an empty array may be NULL. */
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

static inline void *alloc_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = needed > *capacity * 2 ? needed + 8 : *capacity * 2;
    return alloc_resize(items, *capacity, size);
}

#endif
