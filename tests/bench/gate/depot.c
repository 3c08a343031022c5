/* A workload for the gate's benchmark, with a search in a large table, a heap and library calls. */
#include <math.h>
#include <stdio.h>

#include "parts.h"

enum { SHELVES = 1 << 22, QUEUE = 1024, BATCH = 24, LABEL = 64 };

static uint64_t shelves[SHELVES];
static uint32_t queue[QUEUE];
static char label[LABEL];

APART static void find_parcels(long steps)
{
    for (long i = 0; i < steps; i++) {
        uint64_t wanted = (uint64_t)((draw() + sink) % SHELVES) * 3;
        size_t low = 0;
        for (size_t span = SHELVES / 2; span; span /= 2)
            low += shelves[low + span] <= wanted ? span : 0;
        sink += low;
    }
}

APART static void plan_routes(long steps)
{
    double distance = draw() % 1000;
    for (long i = 0; i < steps; i++)
        distance = 1 + 900 / (distance + 2);
    sink += (uint64_t)distance;
}

APART static void check_seals(long steps)
{
    uint32_t check = draw();
    for (long i = 0; i < steps; i++)
        check = check >> 1 ^ (-(check & 1) & 0x82f63b78U);
    sink += check;
}

APART static void queue_trucks(long steps)
{
    for (long i = 0; i < steps; i++) {
        uint32_t due = queue[1] + draw() % 4096;
        size_t at = 1;
        for (size_t next; (next = 2 * at) < QUEUE; at = next) {
            next += queue[next + 1] < queue[next];
            if (queue[next] >= due)
                break;
            queue[at] = queue[next];
        }
        queue[at] = due;
    }
}

static int compare_weights(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

APART static void sort_loads(long steps)
{
    int weights[BATCH];
    for (long i = 0; i < steps; i++) {
        for (size_t j = 0; j < BATCH; j++)
            weights[j] = (int)(draw() % 500);
        qsort(weights, BATCH, sizeof *weights, compare_weights);
        sink += (uint64_t)weights[0];
    }
}

APART static void print_labels(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += (uint64_t)snprintf(label, sizeof label, "bay %x, %.1f kg", draw(), draw() / 1e6);
}

APART static void price_fuel(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += (uint64_t)pow(1.01, draw() % 300 + 0.5);
}

int main(int argc, char **argv)
{
    struct part parts[] = {
        {"find_parcels", find_parcels, 12}, {"plan_routes", plan_routes, 3500},
        {"check_seals", check_seals, 2300}, {"queue_trucks", queue_trucks, 250},
        {"sort_loads", sort_loads, 10},     {"print_labels", print_labels, 40},
        {"price_fuel", price_fuel, 400},    {0},
    };
    for (size_t i = 0; i < SHELVES; i++)
        shelves[i] = 3 * i;
    return run_parts(parts, argc, argv);
}
