#include "src/input/text/cache.h"

#include <stdlib.h>

#include "aggregate/base/alloc.h"
#include "aggregate/base/hash.h"

/* The text follows, padded to a multiple of eight bytes, and then the value. */
struct cached_text {
    uint64_t hash;
    size_t size;
    struct cached_text *follower; /* What was asked for after it, the last time. */
    char text[];
};

static size_t padded(size_t size)
{
    return (size + 7) / 8 * 8;
}

static bool holds(const struct cached_text *entry, struct span text)
{
    return entry->size == text.size && memcmp(entry->text, text.at, text.size) == 0;
}

static struct cached_text *search(const struct text_cache *cache, struct span text)
{
    uint64_t hash = hash_bytes(text.at, text.size);
    for (size_t at = (size_t)hash; cache->count; at++) {
        struct cached_text *entry = cache->slots[at & (cache->capacity - 1)];
        if (!entry || (entry->hash == hash && holds(entry, text)))
            return entry;
    }
    return NULL;
}

static void *use(struct text_cache *cache, struct cached_text *entry)
{
    if (cache->last)
        cache->last->follower = entry;
    cache->last = entry;
    __builtin_prefetch(entry->follower);
    return entry->text + padded(entry->size);
}

void *text_cache_find(struct text_cache *cache, struct span text)
{
    /* A frame mostly has the neighbour that it had before, which saves hashing it. */
    struct cached_text *entry = cache->last ? cache->last->follower : NULL;
    if (!entry || !holds(entry, text))
        entry = search(cache, text);
    return entry ? use(cache, entry) : NULL;
}

static void put_in_slot(struct text_cache *cache, struct cached_text *entry)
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
                put_in_slot(cache, old.slots[i]);
        free(old.slots);
    }
    struct cached_text *entry =
        arena_alloc(&cache->arena, sizeof *entry + padded(text.size) + size);
    *entry = (struct cached_text){.hash = hash_bytes(text.at, text.size), .size = text.size};
    memcpy(entry->text, text.at, text.size);
    put_in_slot(cache, entry);
    return use(cache, entry);
}

void text_cache_free(struct text_cache *cache)
{
    free(cache->slots);
    arena_free(&cache->arena);
}
