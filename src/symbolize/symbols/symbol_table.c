#include "src/symbolize/symbols/symbol_table.h"

#include <stdlib.h>
#include <string.h>

void symbol_table_add(struct symbol_table *table, struct symbol symbol)
{
    if (symbol.start < symbol.end)
        ARRAY_PUSH(*table, symbol);
}

void symbol_table_add_sized(struct symbol_table *table, uint64_t start, uint64_t size,
                            const char *name)
{
    struct symbol symbol = {.start = start, .name = name};
    if (__builtin_add_overflow(start, size, &symbol.end))
        symbol.end = UINT64_MAX;
    symbol_table_add(table, symbol);
}

/* Libraries give one function many names: malloc, __libc_malloc, __GI___libc_malloc. The one with
 * the fewest leading underscores is the one that programmers call. The vdso's plain names are
 * also libc's, and would make a call from one to the other look like recursion. */
static size_t leading_underscores(const char *name)
{
    return strncmp(name, "__vdso_", strlen("__vdso_")) == 0 ? 0 : strspn(name, "_");
}

static int compare_aliases(const struct symbol *a, const struct symbol *b)
{
    if (!a->name || !b->name)
        return COMPARE(!a->name, !b->name);
    int order = COMPARE(a->open_ended, b->open_ended);
    if (!order)
        order = COMPARE(a->binding == SYMBOL_MARKER, b->binding == SYMBOL_MARKER);
    if (!order)
        order = COMPARE(leading_underscores(a->name), leading_underscores(b->name));
    if (!order)
        order = COMPARE(a->binding, b->binding);
    if (!order)
        order = COMPARE(strcspn(a->name, "@"), strcspn(b->name, "@"));
    return order ? order : strcmp(a->name, b->name);
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    int order = compare_aliases(a, b);
    return order ? order : COMPARE(b->end, a->end);
}

/* A radix sort, over only the bits in which the addresses differ. A compiler has
 * 100,000 symbols. */
static void sort_by_start(struct symbol_table *table)
{
    enum { BITS = 9, DIGITS = 1 << BITS };
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < table->count; i++) {
        differing |= table->items[i].start ^ table->items[0].start;
        sorted &= table->items[i - 1].start <= table->items[i].start;
    }
    struct symbol *spare = sorted ? NULL : alloc_resize(NULL, table->capacity, sizeof *spare);
    for (unsigned shift = 0; spare && shift < 64 && differing >> shift; shift += BITS) {
        size_t starts[DIGITS + 1] = {0};
        struct symbol *items = table->items;
        for (size_t i = 0; i < table->count; i++)
            starts[(items[i].start >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < table->count; i++)
            spare[starts[(items[i].start >> shift) % DIGITS]++] = items[i];
        table->items = spare;
        spare = items;
    }
    free(spare);
}

static void sort_symbols(struct symbol_table *table)
{
    sort_by_start(table);
    for (size_t first = 0, end = 0; first < table->count; first = end) {
        while (end < table->count && table->items[end].start == table->items[first].start)
            end++;
        sort_items(table->items + first, end - first, sizeof *table->items, compare_symbols);
    }
}

/* 1 + the index of the innermost symbol that holds `address`, searching outward from 1 + index. */
static uint32_t innermost(const struct symbol_table *table, uint32_t from, uint64_t address)
{
    const unsigned most_nesting = 64; /* Real symbols hardly nest. */
    for (unsigned steps = 0; from && steps < most_nesting; steps++) {
        if (address < table->items[from - 1].end)
            return from;
        from = table->items[from - 1].enclosing;
    }
    return 0;
}

void symbol_table_finish(struct symbol_table *table)
{
    sort_symbols(table);
    uint32_t kept = 0;
    for (size_t i = 0; i < table->count; i++) {
        struct symbol symbol = table->items[i], *last = kept ? &table->items[kept - 1] : NULL;
        if (last && last->start == symbol.start)
            continue;
        if (last && last->open_ended && last->end > symbol.start)
            last->end = symbol.start;
        symbol.enclosing = innermost(table, kept, symbol.start);
        bool is_label_in_function = symbol.open_ended && symbol.enclosing;
        if (symbol.name && !is_label_in_function)
            table->items[kept++] = symbol;
    }
    table->count = kept;
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t found = innermost(table, (uint32_t)low, address);
    return found ? &table->items[found - 1] : NULL;
}

void symbol_table_free(struct symbol_table *table)
{
    free(table->items);
    *table = (struct symbol_table){0};
}
