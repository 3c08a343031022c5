#include "src/input/text/strays.h"

/* A remark or two below a short text is no reason to doubt its format. */
enum { ALWAYS_TOLERATED = 3 };

bool strays_report(const struct strays *strays, size_t understood, const struct reading *reading,
                   struct error *err)
{
    const char *format = reading->collector->input.format;
    if (strays->count && !understood)
        return fail(err, "line %zu: '%.*s' is not %s, nor is any other line", strays->first_number,
                    SPAN_QUOTED(strays->first), format);
    if (strays->count > ALWAYS_TOLERATED && strays->count > understood / 3 &&
        !reading->format_named)
        return fail(err,
                    "line %zu: '%.*s' is not %s, nor are %zu more of its %zu lines; "
                    "--input-format %s reads the rest",
                    strays->first_number, SPAN_QUOTED(strays->first), format, strays->count - 1,
                    strays->count + understood, format);
    reading->collector->input.skipped += strays->count;
    if (strays->count)
        collector_warn(reading->collector, strays->first,
                       "skipped %zu line%s that could not be understood, starting with line %zu",
                       strays->count, strays->count == 1 ? "" : "s", strays->first_number);
    return true;
}
