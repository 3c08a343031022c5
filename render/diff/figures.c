#include "render/diff/figures.h"

#include <math.h>

static double percent_of_base(const struct comparison *comparison, double weight)
{
    /* An empty base leaves only the head to go by. */
    double total =
        comparison->whole.before > 0 ? comparison->whole.before : comparison->whole.after;
    return total > 0 ? 100 * weight / total : 0;
}

/* Adding zero keeps a rounded -0.01 from showing as -0.0. */
static double to_tenths(double value)
{
    return round(value * 10) / 10 + 0.0;
}

struct figure diff_share(const struct comparison *comparison, double weight)
{
    double percent = percent_of_base(comparison, weight);
    return figure_format("%.*f%%", percent > 0 && percent < 0.095 ? 2 : 1, percent);
}

struct figure diff_growth(const struct comparison *comparison, double weight)
{
    return figure_format("%+.1f%%", to_tenths(percent_of_base(comparison, weight)));
}

struct figure diff_interval(const struct comparison *comparison, struct change change)
{
    return figure_format("%s ± %.1f", diff_growth(comparison, growth(change)).text,
                         percent_of_base(comparison, change.noise));
}

struct figure diff_relative(struct change change)
{
    if (!(change.before > 0))
        return figure_format("%s", change.after > 0 ? "new" : "+0%");
    return figure_format("%+.0f%%", round(100 * growth(change) / change.before) + 0.0);
}

struct figure diff_weight(const struct comparison *comparison, double weight)
{
    enum unit unit = comparison->run_set->view.unit;
    if (unit == UNIT_UNKNOWN && weight < 100)
        return figure_format("%.3g units", weight);
    return figure_weight((uint64_t)fmin(round(weight), 0x1p63), unit);
}
