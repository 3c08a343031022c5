#include "aggregate/base/alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void alloc_failed(void)
{
    fputs("flamefold: out of memory\n", stderr);
    _Exit(2);
}

void *alloc_zeroed(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        alloc_failed();
    return items;
}

void *alloc_resize(void *items, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        alloc_failed();
    size_t bytes = count * size;
    void *resized = realloc(items, bytes ? bytes : 1);
    if (!resized)
        alloc_failed();
    return resized;
}

void *alloc_copy(const void *bytes, size_t size)
{
    void *copy = alloc_resize(NULL, size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}
