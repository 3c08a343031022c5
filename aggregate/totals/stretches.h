/* The stretches of time in which one function runs far more than it does otherwise, or in which
 * nothing runs. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_STRETCHES_H
#define FLAMEFOLD_AGGREGATE_TOTALS_STRETCHES_H

#include "aggregate/totals/series.h"

struct stretch {
    uint32_t from, to;      /* In buckets; the second is past its end. */
    struct tally held, all; /* The function's part of all that was sampled then. */
};

struct stretches {
    struct stretch *items; /* In order. The caller frees them. */
    size_t count, capacity;
};

/* Empty if the function is steady, or if chance could explain its ups and downs. */
struct stretches stretches_of_function(const struct all_series *all, const struct series *series);

/* The gaps that are too long for chance, at the rate at which samples come. */
struct stretches stretches_of_silence(const struct all_series *all);

struct stretch_sum {
    uint32_t buckets;
    struct tally held, all;
};

struct stretch_sum stretches_sum(const struct stretches *stretches);

/* Those of `stretches` that overlap none of `others`. The caller frees them. */
struct stretches stretches_apart_from(const struct stretches *stretches,
                                      const struct stretches *others);

/* How many buckets are in both. */
uint32_t stretches_overlap(const struct stretches *a, const struct stretches *b);

#endif
