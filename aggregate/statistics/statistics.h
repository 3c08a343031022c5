/* The few statistical functions that a comparison needs. */
#ifndef FLAMEFOLD_AGGREGATE_STATISTICS_STATISTICS_H
#define FLAMEFOLD_AGGREGATE_STATISTICS_STATISTICS_H

#include <stddef.h>

/* The chance that Student's t with `freedom` degrees of freedom is above `t`, for t >= 0. With
 * INFINITY it is the normal distribution. */
double student_tail(double t, double freedom);

/* The t whose tail is `chance`, for 0 < chance <= 0.5. */
double student_critical(double chance, double freedom);

/* The value that a `share` of the others lie below, interpolated; 0 if there are none. It
 * sorts `values`. */
double quantile(double *values, size_t count, double share);

struct observation {
    double value, variance;
};

/* A mean that weighs each value by its precision and ignores those far from the median: Tukey's
 * biweight. 0 if there are none. */
double robust_mean(const struct observation *observations, size_t count);

#endif
