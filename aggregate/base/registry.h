/* Items found by key and numbered in the order of their arrival; the project's use of uthash.
 *
 * An item starts with its key. Keys are compared as bytes, so a key must have no padding. Items
 * never move, and last until registry_free(). All zeros is an empty registry. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_REGISTRY_H
#define FLAMEFOLD_AGGREGATE_BASE_REGISTRY_H

#include "aggregate/base/alloc.h"
#include "aggregate/base/arena.h"
#include "aggregate/base/error.h"
#include "aggregate/base/span.h"

struct registry {
    struct registry_entry *by_key;
    void **items;
    size_t count, capacity;
    struct arena arena;
};

/* The item with this key, or NULL. */
void *registry_find(const struct registry *registry, const void *key, size_t key_size);

/* The item with this key. A new one has `item_size` bytes: the key, then zeros. */
void *registry_intern(struct registry *registry, const void *key, size_t key_size,
                      size_t item_size);

/* Interns text, so that equal texts are one pointer. A NUL inside it becomes U+FFFD. */
const char *registry_text(struct registry *registry, struct span text);
PRINTF_LIKE(2) const char *registry_format(struct registry *registry, const char *format, ...);

/* An item's position in `items`. */
uint32_t registry_index(const void *item);

void registry_free(struct registry *registry);

#endif
