#include "aggregate/statistics/statistics.h"

#include <math.h>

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

static int compare_weighted(const void *left, const void *right)
{
    const struct weighted *a = left, *b = right;
    return a->value != b->value ? COMPARE(a->value, b->value) : COMPARE(a->weight, b->weight);
}

double weighted_median(struct weighted *items, size_t count)
{
    sort_items(items, count, sizeof *items, compare_weighted);
    double total = 0, below = 0, sum = 0;
    for (size_t i = 0; i < count; i++)
        total += items[i].weight;
    double from = 0.45 * total, to = 0.55 * total;
    for (size_t i = 0; i < count; below += items[i++].weight)
        sum += items[i].value * fmax(fmin(below + items[i].weight, to) - fmax(below, from), 0);
    return sum / (to - from);
}

double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : 0;
}

static double squares_about_mean(const double *values, size_t count)
{
    double mean = mean_of(values, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (values[i] - mean) * (values[i] - mean);
    return sum;
}

static size_t trimmed_from(size_t count)
{
    return count / 8;
}

double difference_freedom(size_t base_count, size_t head_count)
{
    return (double)(head_count ? base_count + head_count - 2
                               : base_count - 2 * trimmed_from(base_count) - 1);
}

struct difference difference_of_pairs(double *differences, size_t count)
{
    sort_items(differences, count, sizeof *differences, compare_numbers);
    size_t cut = trimmed_from(count), kept = count - 2 * cut;
    for (size_t i = 0; i < cut; i++) {
        differences[i] = differences[cut];
        differences[count - 1 - i] = differences[count - 1 - cut];
    }
    struct difference difference = {mean_of(differences + cut, kept), 0,
                                    difference_freedom(count, 0)};
    if (kept > 1)
        difference.variance =
            squares_about_mean(differences, count) / ((double)kept * difference.freedom);
    return difference;
}

struct difference difference_of_groups(const double *values, size_t base_count, size_t head_count)
{
    const double *head = values + base_count;
    struct difference difference = {mean_of(head, head_count) - mean_of(values, base_count), 0,
                                    difference_freedom(base_count, head_count)};
    double squares = squares_about_mean(values, base_count) + squares_about_mean(head, head_count);
    if (difference.freedom > 0)
        difference.variance =
            squares / difference.freedom * (1 / (double)base_count + 1 / (double)head_count);
    return difference;
}
