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

struct weighted {
    double value, weight;
};

/* The mean over the middle tenth of the weight: a median that follows the weights with no jump.
 * There must be one at least, and weights must be above 0. It sorts `items`. */
double weighted_median(struct weighted *items, size_t count);

/* Of the head's mean less the base's. */
struct difference {
    double value;
    double variance, freedom; /* Its squared standard error; both 0 if the values cannot show it. */
};

/* For Tukey and McLaughlin's trimmed t-test: the mean of the pairs' differences without the highest
 * and the lowest eighth, and its variance from the winsorized differences. It sorts them. */
struct difference difference_of_pairs(double *differences, size_t count);

/* For Student's two-sample test. `values` has those of the base, then those of the head. */
struct difference difference_of_groups(const double *values, size_t base_count, size_t head_count);

/* The degrees of freedom of either. For pairs, `head_count` is 0. */
double difference_freedom(size_t base_count, size_t head_count);

double mean_of(const double *values, size_t count);

#endif
