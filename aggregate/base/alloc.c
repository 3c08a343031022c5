#include "aggregate/base/alloc.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void alloc_failed(void)
{
    fputs("flamefold: out of memory\n", stderr);
    _Exit(2);
}

/* A tree of millions of nodes is walked at random, and with small pages a quarter of the time goes
 * to faults. The advice covers whole pages, so that the allocator's mapping stays in one piece. */
static void *with_large_pages(void *items, size_t bytes)
{
    const size_t worthwhile = 8 << 20;
    if (bytes >= worthwhile) {
        size_t before = (uintptr_t)items % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)items - before, bytes + before, MADV_HUGEPAGE);
    }
    return items;
}

/* A short run spends a fifth of its time on the heap's page faults. The advice holds only for the
 * heap as it is, so that is first made large, which costs no memory until it is used. */
static void give_heap_large_pages(void)
{
    enum { HEAP_STEP = 32 << 20, ABOVE_FIRST_HEAP = 1 << 20 };
    mallopt(M_TOP_PAD, HEAP_STEP);
    free(with_large_pages(alloc_resize(NULL, ABOVE_FIRST_HEAP, 1), HEAP_STEP));
}

/* Left to itself, glibc raises this threshold each time that it frees a large block. Later arrays
 * then come from the heap, where their memory stays in use after they are freed. */
void alloc_init(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
    give_heap_large_pages();
#endif
}

void *alloc_zeroed(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        alloc_failed();
    return with_large_pages(items, count * size);
}

void *alloc_resize(void *items, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        alloc_failed();
    size_t bytes = count * size;
    void *resized = realloc(items, bytes ? bytes : 1);
    if (!resized)
        alloc_failed();
    return with_large_pages(resized, bytes);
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
