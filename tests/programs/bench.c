/* A benchmark for the tests of `record`. -DROUNDS sets its length, and -DPADDING makes its stack
 * deep. */
#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 40
#endif
#ifndef PADDING
#define PADDING 8
#endif

/* The array gives it a frame of its own, so that frame pointers can tell its caller. */
#define STAGE(name, steps)                                                                         \
    __attribute__((noinline)) static unsigned long name(unsigned long value)                       \
    {                                                                                              \
        volatile unsigned long kept[2] = {value, value};                                           \
        for (long i = 0; i < (steps); i++)                                                         \
            value = (value ^ value >> 7) * 0x9e3779b97f4a7c15U;                                    \
        return value + kept[value & 1];                                                            \
    }

STAGE(read_input, 1000000)
STAGE(tokenize, 900000)
STAGE(parse, 800000)
STAGE(evaluate, 700000)
STAGE(render, 600000)
STAGE(check, 200000)

__attribute__((noinline)) static unsigned long run_round(unsigned long value)
{
    volatile char padding[PADDING];
    /* The kernel copies a stack only up to its first untouched page. */
    for (int i = 0; i < PADDING; i += 1000)
        padding[i] = 1;
    return check(render(evaluate(parse(tokenize(read_input(value)))))) + (unsigned long)padding[0];
}

int main(void)
{
    unsigned long value = 1;
    for (int round = 0; round < ROUNDS; round++)
        value = run_round(value);
    return printf("%lu\n", value) < 0;
}
