#include "src/input/text/cache.h"

#include <stdlib.h>

#include "aggregate/base/alloc.h"

/* The text follows, padded to a multiple of eight bytes, and then the value. */
struct cached_text {
    uint64_t hash;
    size_t size;
    char text[];
};

static size_t padded(size_t size)
{
    return (size + 7) / 8 * 8;
}

void *text_cache_find(const struct text_cache *cache, struct span text)
{
    uint64_t hash = hash_bytes(text.at, text.size);
    for (size_t at = (size_t)hash; cache->count; at++) {
        struct cached_text *entry = cache->slots[at & (cache->capacity - 1)];
        if (!entry)
            break;
        if (entry->hash == hash && entry->size == text.size &&
            memcmp(entry->text, text.at, text.size) == 0)
            return entry->text + padded(text.size);
    }
    return NULL;
}

static void place(struct text_cache *cache, struct cached_text *entry)
{
    size_t at = (size_t)entry->hash;
    while (cache->slots[at & (cache->capacity - 1)])
        at++;
    cache->slots[at & (cache->capacity - 1)] = entry;
}

void *text_cache_add(struct text_cache *cache, struct span text, size_t size)
{
    if (++cache->count > cache->capacity / 2) {
        struct text_cache old = *cache;
        cache->capacity = old.capacity ? old.capacity * 2 : 256;
        cache->slots = alloc_zeroed(cache->capacity, sizeof *cache->slots);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i])
                place(cache, old.slots[i]);
        free(old.slots);
    }
    struct cached_text *entry =
        arena_alloc(&cache->arena, sizeof *entry + padded(text.size) + size);
    entry->hash = hash_bytes(text.at, text.size);
    entry->size = text.size;
    memcpy(entry->text, text.at, text.size);
    place(cache, entry);
    return entry->text + padded(text.size);
}

void text_cache_free(struct text_cache *cache)
{
    free(cache->slots);
    arena_free(&cache->arena);
}
