#include "render/common/figures.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

struct figure figure_format(const char *format, ...)
{
    struct figure figure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure.text, sizeof figure.text, format, arguments);
    va_end(arguments);
    return figure;
}

struct figure figure_count(uint64_t count)
{
    struct figure digits = figure_format("%" PRIu64, count), grouped = {{0}};
    size_t size = strlen(digits.text);
    for (size_t i = 0, at = 0; i < size; i++) {
        if (i && (size - i) % 3 == 0)
            grouped.text[at++] = ',';
        grouped.text[at++] = digits.text[i];
    }
    return grouped;
}

struct figure figure_of(uint64_t count, const char *singular)
{
    return figure_format("%s %s%s", figure_count(count).text, singular, count == 1 ? "" : "s");
}

struct figure figure_percent(uint64_t part, uint64_t whole)
{
    double percent = whole ? 100.0 * (double)part / (double)whole : 0;
    if (part && percent < 0.05)
        return figure_format("<0.1%%");
    if (part < whole && percent >= 99.95)
        return figure_format(">99.9%%");
    return figure_format("%.1f%%", percent);
}

/* Three significant digits, in the largest of `units` that keeps the number at 1 or more. */
static struct figure scaled(uint64_t value, double step, const char *const *units)
{
    double number = (double)value;
    size_t unit = 0;
    for (; units[unit + 1] && number >= 999.5; unit++)
        number /= step;
    int decimals = unit == 0 ? 0 : (number < 99.95) + (number < 9.995);
    const double nudge = 1 + 1e-12; /* So that halves round up, as they do in figures.js. */
    return figure_format("%.*f%s", decimals, number * nudge, units[unit]);
}

struct figure figure_weight(uint64_t weight, enum unit unit)
{
    static const char *const times[] = {" ns", " µs", " ms", " s", NULL};
    static const char *const sizes[] = {" B", " KiB", " MiB", " GiB", " TiB", NULL};
    static const char *const counts[] = {"", "k", "M", "G", "T", NULL};
    static const char *const gcus[] = {" nGCU", " µGCU", " mGCU", " GCU", NULL};
    const char *noun = unit == UNIT_UNKNOWN ? "unit" : "event";
    switch (unit) {
    case UNIT_NANOSECONDS:
        return scaled(weight, 1000, times);
    case UNIT_BYTES:
        return scaled(weight, 1024, sizes);
    case UNIT_NANO_GCU:
        return scaled(weight, 1000, gcus);
    case UNIT_SAMPLES:
        return figure_of(weight, "sample");
    default:
        return weight < 10000 ? figure_of(weight, noun)
                              : figure_format("%s %ss", scaled(weight, 1000, counts).text, noun);
    }
}

struct figure figure_net_bytes(int64_t bytes)
{
    return figure_format(
        "%s%s", bytes < 0 ? "-" : "",
        figure_weight(bytes < 0 ? -(uint64_t)bytes : (uint64_t)bytes, UNIT_BYTES).text);
}

struct figure figure_tally(struct tally tally, enum unit unit)
{
    if (unit == UNIT_SAMPLES || !tally.samples)
        return figure_weight(tally.weight, unit);
    return figure_format("%s, %s", figure_of(tally.samples, "sample").text,
                         figure_weight(tally.weight, unit).text);
}

struct figure figure_moment(uint64_t ns, uint64_t duration_ns)
{
    const uint64_t millisecond = 1000000, second = 1000 * millisecond;
    int digits = duration_ns < second ? 3 : 2;
    uint64_t step = digits == 3 ? millisecond : 10 * millisecond, steps = (ns + step / 2) / step;
    return figure_format("%" PRIu64 ".%0*" PRIu64 " s", steps / (second / step), digits,
                         steps % (second / step));
}
