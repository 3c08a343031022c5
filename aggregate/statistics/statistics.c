#include "aggregate/statistics/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/base/alloc.h"

/* The regularized incomplete beta function by its power series, whose terms are all positive. It
 * converges quickly for x below (a + 1) / (a + b + 2). */
static double beta_series(double x, double a, double b)
{
    double sum = 1, term = 1;
    for (int n = 0; term > sum * 1e-16; n++) {
        term *= x * (a + b + n) / (a + 1 + n);
        sum += term;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) * sum / a;
}

double student_tail(double t, double freedom)
{
    if (isinf(freedom) || t == 0)
        return erfc(t / sqrt(2)) / 2;
    double x = freedom / (freedom + t * t), a = freedom / 2, b = 0.5;
    return (x < (a + 1) / (a + b + 2) ? beta_series(x, a, b) : 1 - beta_series(1 - x, b, a)) / 2;
}

double student_critical(double chance, double freedom)
{
    double low = 0, high = 1;
    while (student_tail(high, freedom) > chance)
        high *= 2;
    while (high - low > 1e-7 * (1 + high)) {
        double middle = (low + high) / 2;
        if (student_tail(middle, freedom) > chance)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

double quantile(double *values, size_t count, double share)
{
    if (!count)
        return 0;
    sort_items(values, count, sizeof *values, compare_numbers);
    double position = share * (double)(count - 1);
    size_t below = (size_t)position, above = below + (below + 1 < count);
    return values[below] + (values[above] - values[below]) * (position - (double)below);
}

double robust_mean(const struct observation *observations, size_t count)
{
    const double cutoff = 4.685, deviations_per_mad = 1.4826;
    double *scratch = alloc_zeroed(count, sizeof *scratch);
    for (size_t i = 0; i < count; i++)
        scratch[i] = observations[i].value;
    double centre = quantile(scratch, count, 0.5);
    for (size_t i = 0; i < count; i++)
        scratch[i] = fabs(observations[i].value - centre) / sqrt(observations[i].variance);
    /* The scale has a floor, so that values that agree closely by chance exclude no others. */
    double reach = cutoff * fmax(deviations_per_mad * quantile(scratch, count, 0.5), 0.5);
    free(scratch);

    for (int round = 0; count && round < 5; round++) {
        double sum = 0, weights = 0;
        for (size_t i = 0; i < count; i++) {
            double distance =
                (observations[i].value - centre) / sqrt(observations[i].variance) / reach;
            double nearness = fmax(1 - distance * distance, 0);
            double weight = nearness * nearness / observations[i].variance;
            sum += weight * (observations[i].value - centre);
            weights += weight;
        }
        centre += weights > 0 ? sum / weights : 0;
    }
    return centre;
}
