/* A page's small plots of each run's measures, which show how far the sides lie apart for their
 * spread. */
#include <math.h>

#include "render/diff/diff.h"
#include "render/diff/figures.h"

enum { PLOT_WIDTH = 200, PLOT_LEFT = 44, PLOT_RIGHT = 8, PLOT_ROW = 15, PLOT_TOP = 26 };
enum { MOST_DOTS = 200 }; /* Of a side. */

struct measure {
    const char *title;
    enum resource resource; /* RESOURCES for the weight of its samples. */
    enum unit unit;
};

static double value_of(const struct run_table *table, const struct run *run, struct measure measure)
{
    return measure.resource == RESOURCES ? run->total.weight
                                         : resource_of_run(table, run, measure.resource);
}

static struct figure figure_of_value(double value, struct measure measure)
{
    return figure_weight((uint64_t)fmin(value + 0.5, 0x1p63), measure.unit);
}

/* Returns false, and writes nothing, if a side lacks the measure. A run that lacks it has no dot.
 */
static bool write_plot(const struct run_table *table, struct measure measure, struct buffer *out)
{
    static const char *const colours[SIDES] = {"#8c959f", "#d97a0b"};
    double least = INFINITY, most = 0;
    bool has_side[SIDES] = {false};
    for (const struct run *run = table->runs; run < table->runs + table->count; run++) {
        double value = value_of(table, run, measure);
        has_side[run->side] |= value > 0;
        least = value > 0 ? fmin(least, value) : least;
        most = fmax(most, value);
    }
    if (!has_side[BASE] || !has_side[HEAD])
        return false;
    const int span = PLOT_WIDTH - PLOT_LEFT - PLOT_RIGHT, foot = PLOT_TOP + 2 * PLOT_ROW + 4;
    buffer_printf(out,
                  "<svg width=\"%d\" height=\"%d\" font-size=\"11\" role=\"img\"><text y=\"12\" "
                  "font-weight=\"bold\">%s</text>",
                  PLOT_WIDTH, foot + 4, measure.title);
    for (int side = BASE; side < SIDES; side++)
        buffer_printf(
            out,
            "<text y=\"%d\">%s</text><path d=\"M%d %dh%d\" stroke=\"#8c959f\" opacity=\"0.4\"/>",
            PLOT_TOP + side * PLOT_ROW + 4, side == BASE ? "base" : "head", PLOT_LEFT,
            PLOT_TOP + side * PLOT_ROW, span);
    size_t runs[SIDES] = {0};
    for (const struct run *run = table->runs; run < table->runs + table->count; run++) {
        double value = value_of(table, run, measure),
               place = most > least ? (value - least) / (most - least) : 0.5;
        if (runs[run->side]++ < MOST_DOTS && value > 0)
            buffer_printf(out,
                          "<circle cx=\"%.1f\" cy=\"%d\" r=\"3.5\" fill=\"%s\" "
                          "opacity=\"0.7\"><title>%s</title></circle>",
                          PLOT_LEFT + place * span, PLOT_TOP + (int)run->side * PLOT_ROW,
                          colours[run->side], figure_of_value(value, measure).text);
    }
    buffer_printf(out,
                  "<text x=\"%d\" y=\"%d\">%s</text><text x=\"%d\" y=\"%d\" "
                  "text-anchor=\"end\">%s</text></svg>",
                  PLOT_LEFT, foot, figure_of_value(least, measure).text, PLOT_LEFT + span, foot,
                  figure_of_value(most, measure).text);
    return true;
}

void section_runs(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct run_table *table = &section->document->comparison->table;
    if (!section->html || table->count <= SIDES)
        return;
    buffer_add_text(out, "<div class=\"runs\">");
    if (!write_plot(table, (struct measure){"CPU time of each run", RESOURCE_CPU, UNIT_NANOSECONDS},
                    out))
        write_plot(table, (struct measure){"Total of each run", RESOURCES, table->view.unit}, out);
    write_plot(table, (struct measure){"Wall time", RESOURCE_WALL, UNIT_NANOSECONDS}, out);
    write_plot(table, (struct measure){"Peak memory", RESOURCE_MEMORY, UNIT_BYTES}, out);
    size_t left_out = 0;
    for (enum side side = BASE; side < SIDES; side++)
        left_out += table->counts[side] > MOST_DOTS ? table->counts[side] - MOST_DOTS : 0;
    if (left_out)
        buffer_printf(out, "<p>%s not drawn.</p>", figure_of(left_out, "more run").text);
    buffer_add_text(out, "</div>");
}
