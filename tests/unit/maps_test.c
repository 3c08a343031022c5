#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "src/symbolize/processes/maps.h"
#include "src/symbolize/symbols/symbol_table.h"

enum { ADDRESSES = 200, TABLES = 6 };

/* The reference is an array that holds, for each address, the number of the mapping there. */
Test(maps, agree_with_a_plain_array_through_random_maps_and_forks)
{
    struct map_allocator allocator = {0};
    struct map_table tables[TABLES];
    static uint64_t expected[TABLES][ADDRESSES];
    for (int i = 0; i < TABLES; i++)
        tables[i] = maps_empty(&allocator);
    unsigned seed = 1;
    for (uint64_t number = 1; number < 3000; number++) {
        int at = rand_r(&seed) % TABLES, other = rand_r(&seed) % TABLES;
        uint64_t start = rand_r(&seed) % (ADDRESSES - 40),
                 end = start + 1 + rand_r(&seed) % (number % 7 ? 6 : 40);
        if (number % 10 == 0 && at != other) {
            tables[at] = maps_fork(&allocator, &tables[other]);
            memcpy(expected[at], expected[other], sizeof expected[at]);
        }
        uint32_t version = tables[at].version;
        bool covers = false;
        for (uint64_t address = start; address < end; address++) {
            covers |= expected[at][address] != 0;
            expected[at][address] = number;
        }
        bool replaced =
            maps_add(&allocator, &tables[at], &(struct mapping){start, end, number}) != NULL;
        cr_assert(replaced == covers && (tables[at].version != version) == covers);
        for (int cell = 0; cell < TABLES * ADDRESSES; cell++) {
            const struct mapping *found = maps_find(&tables[cell / ADDRESSES], cell % ADDRESSES);
            if ((found ? found->offset : 0) != expected[cell / ADDRESSES][cell % ADDRESSES])
                cr_assert_fail("table %d differs at %d after mapping %d", cell / ADDRESSES,
                               cell % ADDRESSES, (int)number);
        }
    }
    arena_free(&allocator.arena);
}

static const char *name_at(const struct symbol_table *table, uint64_t address)
{
    const struct symbol *symbol = symbol_table_find(table, address);
    return symbol ? symbol->name : "none";
}

Test(symbol_table, respects_sizes_and_nesting)
{
    struct symbol_table table = {0};
    symbol_table_add_sized(&table, 100, 50, "outer");
    symbol_table_add_sized(&table, 110, 10, "inner");
    symbol_table_add(&table, (struct symbol){130, 999, "label", .open_ended = true});
    symbol_table_add(&table, (struct symbol){200, 999, "sizeless", .open_ended = true});
    symbol_table_add_sized(&table, 300, 1, "next");
    symbol_table_finish(&table);
    const char *expected[] = {
        [99] = "none",  [100] = "outer",    [119] = "inner", [120] = "outer", [135] = "outer",
        [150] = "none", [299] = "sizeless", [300] = "next",  [301] = "none"};
    for (uint64_t address = 0; address < COUNT_OF(expected); address++)
        if (expected[address])
            cr_expect_str_eq(name_at(&table, address), expected[address]);
    symbol_table_free(&table);
}

Test(symbol_table, picks_the_same_alias_in_any_order)
{
    const struct symbol aliases[] = {{8, 16, "__libc_malloc", .binding = SYMBOL_GLOBAL},
                                     {8, 16, "malloc", .binding = SYMBOL_WEAK},
                                     {8, 16, "__GI___libc_malloc", .binding = SYMBOL_LOCAL},
                                     {8, 99, "a", .open_ended = true}};
    for (size_t first = 0; first < COUNT_OF(aliases); first++) {
        struct symbol_table table = {0};
        for (size_t i = 0; i < COUNT_OF(aliases); i++)
            symbol_table_add(&table, aliases[(first + i) % COUNT_OF(aliases)]);
        symbol_table_finish(&table);
        cr_expect_str_eq(name_at(&table, 9), "malloc");
        symbol_table_free(&table);
    }
}
