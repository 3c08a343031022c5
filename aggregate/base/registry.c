#include "aggregate/base/registry.h"

#include <stdlib.h>

#include "aggregate/base/hash.h"
#include "aggregate/base/utf8.h"

#define uthash_fatal(message) alloc_failed()
#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)hash_bytes(key, size))
#include <uthash.h>

/* Views put a flag beside an index in 32 bits. */
#define MOST_ITEMS (UINT32_MAX / 4)

/* The item follows its entry in memory. */
struct registry_entry {
    UT_hash_handle hh;
    uint64_t index;
};

void *registry_find(const struct registry *registry, const void *key, size_t key_size)
{
    struct registry_entry *entry;
    HASH_FIND(hh, registry->by_key, key, (unsigned)key_size, entry);
    return entry ? entry + 1 : NULL;
}

void *registry_intern(struct registry *registry, const void *key, size_t key_size, size_t item_size)
{
    void *item = registry_find(registry, key, key_size);
    if (item)
        return item;
    if (registry->count == MOST_ITEMS || key_size > UINT32_MAX)
        alloc_failed();
    struct registry_entry *entry = arena_zeroed(&registry->arena, sizeof *entry + item_size);
    item = memcpy(entry + 1, key, key_size);
    entry->index = registry->count;
    HASH_ADD_KEYPTR(hh, registry->by_key, item, (unsigned)key_size, entry);
    ARRAY_PUSH(*registry, item);
    return item;
}

const char *registry_text(struct registry *registry, struct span text)
{
    if (!text.size)
        return registry_intern(registry, "", 0, 1);
    if (!memchr(text.at, '\0', text.size))
        return registry_intern(registry, text.at, text.size, text.size + 1);
    struct buffer mended = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (text.at[i])
            buffer_add_char(&mended, text.at[i]);
        else
            utf8_add(&mended, UTF8_REPLACEMENT);
    }
    const char *interned = registry_intern(registry, mended.bytes, mended.size, mended.size + 1);
    buffer_free(&mended);
    return interned;
}

const char *registry_format(struct registry *registry, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *interned = registry_text(registry, buffer_span(&text));
    buffer_free(&text);
    return interned;
}

uint32_t registry_index(const void *item)
{
    return (uint32_t)((const struct registry_entry *)item)[-1].index;
}

void registry_free(struct registry *registry)
{
    HASH_CLEAR(hh, registry->by_key);
    free(registry->items);
    arena_free(&registry->arena);
    *registry = (struct registry){0};
}
