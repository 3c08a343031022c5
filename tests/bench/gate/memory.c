/* A workload for the gate's benchmark, with parts bound by memory and parts bound by the core.
 * Usage: memory [small|new|large AMOUNT], where AMOUNT adds work to one function. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
#ifndef ROUNDS
#define ROUNDS 40
#endif

enum { CELLS = 1 << 22, SIDE = 1024, KEYS = 1 << 14 };

static uint32_t cells[CELLS], copy[CELLS], keys[KEYS];
static uint64_t state = 88172645463325252U, sink;

static inline uint32_t next_random(void)
{
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (uint32_t)state;
}

APART static void link_cells(void)
{
    for (uint32_t i = 0; i < CELLS; i++)
        cells[i] = (i * 1664525U + 1013904223U) % CELLS;
}

APART static void chase_pointers(long steps)
{
    static uint32_t at;
    for (long i = 0; i < steps; i++)
        at = cells[at];
    sink += at;
}

APART static void scatter_counts(long steps)
{
    for (long i = 0; i < steps; i++)
        copy[next_random() % CELLS]++;
}

APART static void sum_cells(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += cells[i % CELLS];
}

APART static void copy_blocks(long blocks)
{
    for (long i = 0; i < blocks; i++)
        memcpy(copy + i % 64 * 65536, cells + i % 64 * 65536, 262144 - (sink & 4));
}

APART static void transpose(long steps)
{
    for (long i = 0; i < steps; i++)
        copy[i % SIDE * SIDE + i / SIDE % SIDE] = cells[i % CELLS];
}

APART static void mix_hashes(long steps)
{
    for (long i = 0; i < steps; i++)
        sink = (sink ^ sink >> 29) * 0xbf58476d1ce4e5b9U + (uint64_t)i;
}

APART static void checksum(long steps)
{
    uint32_t low = 1, high = 0;
    for (long i = 0; i < steps; i++) {
        low = (low + keys[i % KEYS]) % 65521;
        high = (high + low) % 65521;
    }
    sink += high;
}

APART static void audit(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += next_random() % 7;
}

APART static void integrate(long steps)
{
    double area = 0;
    for (long i = 1; i <= steps; i++)
        area += 1 / ((double)i * (double)i + 1);
    sink += (uint64_t)area;
}

APART static void count_steps(long numbers)
{
    for (long i = 1; i <= numbers; i++)
        for (uint64_t n = next_random() | 1; n != 1; sink++)
            n = n & 1 ? 3 * n + 1 : n / 2;
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

APART static void sort_keys(long count)
{
    for (; count > 0; count -= KEYS) {
        for (long i = 0; i < KEYS; i++)
            keys[i] = next_random();
        qsort(keys, (size_t)(count < KEYS ? count : KEYS), sizeof *keys, compare_keys);
    }
}

APART static void search_keys(long steps)
{
    for (long i = 0; i < steps; i++) {
        uint32_t wanted = next_random(), low = 0;
        for (uint32_t step = KEYS / 2; step; step /= 2)
            low += keys[low + step] <= wanted ? step : 0;
        sink += low;
    }
}

APART static void format_numbers(long steps)
{
    char text[32];
    for (long i = 0; i < steps; i++)
        sink += (uint64_t)snprintf(text, sizeof text, "%u", next_random());
}

static long extra(char **argv, const char *kind)
{
    return argv[1] && argv[2] && strcmp(argv[1], kind) == 0 ? atol(argv[2]) * 1000 : 0;
}

int main(int argc, char **argv)
{
    (void)argc;
    link_cells();
    for (int round = 0; round < ROUNDS; round++) {
        chase_pointers(1600000 / ROUNDS);
        scatter_counts(12000000 / ROUNDS);
        sum_cells(80000000 / ROUNDS);
        copy_blocks(1600 / ROUNDS);
        transpose(8000000 / ROUNDS);
        mix_hashes((140000000 + extra(argv, "large")) / ROUNDS);
        checksum((12000000 + extra(argv, "small")) / ROUNDS);
        integrate(40000000 / ROUNDS);
        count_steps(120000 / ROUNDS);
        sort_keys(640000 / ROUNDS);
        search_keys(1600000 / ROUNDS);
        format_numbers(600000 / ROUNDS);
        if (extra(argv, "new"))
            audit(extra(argv, "new") / ROUNDS);
    }
    return sink == 1;
}
