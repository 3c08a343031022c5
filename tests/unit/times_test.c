#include <criterion/criterion.h>
#include <string.h>

#include "aggregate/model/times.h"

static const uint64_t MS = 1000000;

static void expect_cell(const struct times *times, size_t index, struct time_cell expected)
{
    cr_assert_lt(index, times->cells.count);
    struct time_cell cell = times->cells.items[index];
    cr_expect(memcmp(&cell, &expected, sizeof cell) == 0,
              "cell %zu: node %u, bucket %u, %lu samples, weight %lu", index, cell.node,
              cell.bucket, cell.tally.samples, cell.tally.weight);
}

Test(times, an_interval_is_spread_over_its_buckets_and_counts_once)
{
    struct times times = {0};
    times_add(&times, 7, (struct time_span){MS / 2, 2 * MS}, (struct tally){1, 2 * MS});
    times_add(&times, 7, (struct time_span){NO_TIME, 0}, (struct tally){1, 5});
    times_settle(&times);
    cr_assert_eq(times.cells.count, 3);
    expect_cell(&times, 0, (struct time_cell){7, 0, {1, MS / 2}});
    expect_cell(&times, 1, (struct time_cell){7, 1, {0, MS}});
    expect_cell(&times, 2, (struct time_cell){7, 2, {0, MS / 2}});
    times_free(&times);
}

Test(times, buckets_double_so_that_the_table_follows_the_stacks_and_not_the_samples)
{
    struct times times = {0};
    for (uint64_t ms = 0; ms < 64UL * MOST_BUCKETS; ms++)
        times_add(&times, 1, (struct time_span){ms * MS, 0}, (struct tally){1, 3});
    times_settle(&times);
    cr_assert_eq(times_bucket_ns(&times), 64 * MS);
    cr_assert_eq(times.cells.count, MOST_BUCKETS);
    expect_cell(&times, 100, (struct time_cell){1, 100, {64, 192}});
    times_free(&times);
}

Test(times, too_many_cells_widen_the_buckets_alike_in_any_order)
{
    enum { NODES = 600, SAMPLES = NODES * 4096, CELLS = NODES * 1024 };
    struct times tables[2] = {0};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        for (int backward = 0; backward <= 1; backward++) {
            uint32_t at = backward ? SAMPLES - 1 - i : i;
            times_add(&tables[backward], 1 + at % NODES, (struct time_span){at / NODES * MS, 0},
                      (struct tally){1, 1});
        }
    }
    for (int i = 0; i < 2; i++)
        times_settle(&tables[i]);
    /* 600 times 1,024 is the first that is below 2^20. */
    cr_assert_eq(times_bucket_ns(&tables[0]), 4 * MS);
    cr_assert_eq(tables[0].cells.count, CELLS);
    cr_assert_eq(tables[1].cells.count, CELLS);
    cr_assert_arr_eq(tables[0].cells.items, tables[1].cells.items,
                     CELLS * sizeof(struct time_cell));
    for (int i = 0; i < 2; i++)
        times_free(&tables[i]);
}

Test(times, a_merge_takes_the_wider_buckets_of_the_two)
{
    for (int wide_first = 0; wide_first < 2; wide_first++) {
        struct times narrow = {0}, wide = {0};
        times_add(&narrow, 1, (struct time_span){5 * MS, 0}, (struct tally){1, 3});
        times_widen_to(&wide, 4 * MS);
        times_add(&wide, 1, (struct time_span){7 * MS, 0}, (struct tally){1, 4});
        struct times *sum = wide_first ? &wide : &narrow;
        times_merge(sum, wide_first ? &narrow : &wide, (const node_id[]){0, 1});
        times_settle(sum);
        cr_expect_eq(times_bucket_ns(sum), 4 * MS);
        cr_assert_eq(sum->cells.count, 1);
        expect_cell(sum, 0, (struct time_cell){1, 1, {2, 7}});
        times_free(&narrow);
        times_free(&wide);
    }
}
