#include "render/diff/figures.h"

#include <math.h>

double diff_percent(const struct comparison *comparison, double weight)
{
    /* An empty base leaves only the head to go by. */
    struct change whole = comparison->changes.whole;
    double total = whole.before > 0 ? whole.before : whole.after;
    return total > 0 ? 100 * weight / total : 0;
}

static int decimals_for(double threshold)
{
    return threshold < 1 ? 2 : 1;
}

static int decimals_of(const struct comparison *comparison)
{
    return decimals_for(comparison->changes.options->threshold);
}

/* Adding zero keeps a rounded -0.01 from showing as -0.0. */
static struct figure signed_percent(double percent, int decimals)
{
    double scale = pow(10, decimals);
    return figure_format("%+.*f%%", decimals, round(percent * scale) / scale + 0.0);
}

struct figure percent_interval(double percent, double margin, double threshold)
{
    int decimals = decimals_for(threshold);
    return figure_format("%s ± %.*f", signed_percent(percent, decimals).text, decimals, margin);
}

struct figure diff_share(const struct comparison *comparison, double weight)
{
    double percent = diff_percent(comparison, weight);
    return figure_format("%.*f%%", percent > 0 && percent < 0.095 ? 2 : decimals_of(comparison),
                         percent);
}

struct figure diff_growth(const struct comparison *comparison, double weight)
{
    return signed_percent(diff_percent(comparison, weight), decimals_of(comparison));
}

struct figure diff_interval(const struct comparison *comparison, struct change change)
{
    return percent_interval(diff_percent(comparison, growth(change)),
                            diff_percent(comparison, change.noise),
                            comparison->changes.options->threshold);
}

struct figure diff_own_interval(const struct comparison *comparison, struct change change)
{
    if (!(change.before > 0))
        return diff_relative(change);
    return percent_interval(100 * growth(change) / change.before,
                            100 * change.noise / change.before,
                            comparison->changes.options->threshold);
}

struct figure diff_bound(const struct comparison *comparison, double weight)
{
    double percent = diff_percent(comparison, weight);
    int decimals = (percent < 10) + (percent < 0.3);
    return figure_format("%.*f%%", decimals, ceil(percent * pow(10, decimals)) / pow(10, decimals));
}

struct figure diff_relative(struct change change)
{
    const double most_as_percent = 5, most_as_factor = 100;
    if (!(change.before > 0))
        return figure_format("%s", change.after > 0 ? "new" : "+0%");
    double factor = change.after / change.before;
    if (factor > most_as_factor)
        return figure_format("nearly all new");
    return factor > most_as_percent ? figure_format("×%.0f", factor)
                                    : signed_percent(100 * (factor - 1), 0);
}

struct figure diff_weight(const struct comparison *comparison, double weight)
{
    enum unit unit = comparison->table.view.unit;
    if (unit == UNIT_UNKNOWN && weight < 100)
        return figure_format("%.3g units", weight);
    return figure_weight((uint64_t)fmin(round(weight), 0x1p63), unit);
}

const char *status_name(enum status status)
{
    static const char *const names[] = {"unchanged", "slower", "faster", "new", "gone", "moved"};
    return names[status];
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {"unchanged", "regression", "improvement", "inconclusive"};
    return names[outcome];
}
