/* Address ranges that may nest, each with a value. Add them all, finish, then find. Unlike a symbol
 * table it keeps ranges that start together. All zeros is empty; free(items) releases it. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_RANGES_H
#define FLAMEFOLD_SYMBOLIZE_ELF_RANGES_H

#include <stddef.h>
#include <stdint.h>

struct range {
    uint64_t start, end;
    void *value;
    uint32_t order, enclosing;
};

struct ranges {
    struct range *items;
    size_t count, capacity;
};

/* Of two equal ranges, the one added later is the inner. */
void ranges_add(struct ranges *ranges, uint64_t start, uint64_t end, void *value);
void ranges_finish(struct ranges *ranges);

/* The value of the innermost range that holds the address, or NULL. */
void *ranges_find(const struct ranges *ranges, uint64_t address);

#endif
