/* Memory that is released all at once. All zeros is an empty arena. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_ARENA_H
#define FLAMEFOLD_AGGREGATE_BASE_ARENA_H

#include <stddef.h>

struct arena {
    struct arena_block *block; /* The newest; each links to the one before. */
    size_t used;
};

/* Uninitialized and aligned for any integer or pointer. Lasts until a reset or arena_free(). */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_zeroed(struct arena *arena, size_t size);

/* A copy of `size` bytes with a NUL after them. */
char *arena_text(struct arena *arena, const char *text, size_t size);

/* Forgets every allocation but keeps a block, so that a loop of use and reset costs no malloc. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
