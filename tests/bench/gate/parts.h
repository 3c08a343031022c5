/* Runs a workload's functions in many short rounds, so that its calls are shorter than the gap
 * between samples. The arguments are [FUNCTION FACTOR], where that one does FACTOR times as much.
 */
#ifndef FLAMEFOLD_BENCH_PARTS_H
#define FLAMEFOLD_BENCH_PARTS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

struct part {
    const char *name;
    void (*run)(long steps);
    double steps; /* In a mean round. */
    double owed;
};

static uint64_t state = 1, sink;

static inline __attribute__((always_inline)) uint32_t draw(void)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

/* The last part has no name. Returns the exit status. */
static int run_parts(struct part *parts, int argc, char **argv)
{
    const int rounds = 12500;
    for (struct part *part = parts; part->name; part++)
        if (argc > 2 && strcmp(argv[1], part->name) == 0)
            part->steps *= atof(argv[2]);
    for (int round = 0; round < rounds; round++) {
        for (struct part *part = parts; part->name; part++) {
            /* Of varying length, so that no round keeps step with the timer. */
            part->owed += part->steps * (0.5 + (round * 37 % 101) / 100.0);
            long steps = (long)part->owed;
            part->owed -= (double)steps;
            part->run(steps);
        }
    }
    return sink == 1;
}

#endif
