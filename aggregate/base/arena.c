#include "aggregate/base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "aggregate/base/alloc.h"

enum { FIRST_BLOCK = 1 << 10, LARGEST_BLOCK = 1 << 20, ALIGNMENT = sizeof(uint64_t) };

struct arena_block {
    struct arena_block *previous;
    size_t size;
    _Alignas(uint64_t) char bytes[];
};

static void add_block(struct arena *arena, size_t needed)
{
    size_t size = arena->block ? arena->block->size * 2 : FIRST_BLOCK;
    if (size > LARGEST_BLOCK)
        size = LARGEST_BLOCK;
    if (size < needed)
        size = needed;
    struct arena_block *block = alloc_resize(NULL, sizeof *block + size, 1);
    block->previous = arena->block;
    block->size = size;
    arena->block = block;
    arena->used = 0;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        alloc_failed();
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->block || size > arena->block->size - arena->used)
        add_block(arena, size);
    void *bytes = arena->block->bytes + arena->used;
    arena->used += size;
    return bytes;
}

void *arena_zeroed(struct arena *arena, size_t size)
{
    return memset(arena_alloc(arena, size), 0, size);
}

char *arena_text(struct arena *arena, const char *text, size_t size)
{
    char *copy = arena_alloc(arena, size + 1);
    if (size)
        memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *previous = block->previous;
        free(block);
        block = previous;
    }
}

void arena_reset(struct arena *arena)
{
    if (arena->block) {
        free_blocks(arena->block->previous);
        arena->block->previous = NULL;
    }
    arena->used = 0;
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->block);
    *arena = (struct arena){0};
}
