/* Named address ranges from any source. Add them all, finish, then find. All zeros is empty. */
#ifndef FLAMEFOLD_SYMBOLIZE_SYMBOLS_SYMBOL_TABLE_H
#define FLAMEFOLD_SYMBOLIZE_SYMBOLS_SYMBOL_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "aggregate/base/alloc.h"

/* Among names for one address, the earlier in this list wins. */
enum symbol_binding { SYMBOL_GLOBAL, SYMBOL_LOCAL, SYMBOL_WEAK, SYMBOL_MARKER };

struct symbol {
    uint64_t start, end; /* `end` is excluded. */
    const char *name;    /* Borrowed. NULL only ends the open-ended symbol before it. */
    uint32_t enclosing;  /* 1 + the index of an earlier symbol that reaches past `start`, or 0. */
    uint8_t binding;
    bool open_ended; /* It has no size: it stops at the next symbol, and at `end` at the latest. */
};

struct symbol_table {
    struct symbol *items;
    size_t count, capacity;
};

void symbol_table_add(struct symbol_table *table, struct symbol symbol);

/* A range with a known size, which may be 0 or reach past the top of memory. */
void symbol_table_add_sized(struct symbol_table *table, uint64_t start, uint64_t size,
                            const char *name);

/* Sorts, and keeps one name for each address. The choice does not depend on the order of adding.
 * More may be added afterwards, followed by another finish. */
void symbol_table_finish(struct symbol_table *table);

/* The innermost symbol that holds the address, or NULL. */
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);

void symbol_table_free(struct symbol_table *table);

#endif
