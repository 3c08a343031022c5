/* What a reader made of a piece of text, so that it need not parse it again. It is looked up once
 * for each frame, so it is flat. All zeros is empty. */
#ifndef FLAMEFOLD_INPUT_TEXT_CACHE_H
#define FLAMEFOLD_INPUT_TEXT_CACHE_H

#include "aggregate/base/arena.h"
#include "aggregate/base/span.h"

struct text_cache {
    struct cached_text **slots, *last;
    size_t count, capacity; /* The capacity is a power of two. */
    struct arena arena;
};

/* The value kept for the text, or NULL. */
void *text_cache_find(struct text_cache *cache, struct span text);

/* Room for the value of a text that has none yet. It is aligned for any integer. */
void *text_cache_add(struct text_cache *cache, struct span text, size_t size);

void text_cache_free(struct text_cache *cache);

#endif
