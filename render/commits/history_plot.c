/* A benchmark's plot: how its total and its top functions grew, commit by commit. */
#include "render/commits/history.h"

#include <math.h>

#include "aggregate/base/utf8.h"
#include "render/commits/steps.h"
#include "render/common/escape.h"
#include "render/diff/figures.h"
#include "render/graph/caption.h"

enum {
    WIDTH = 1200,
    LEFT = 70,
    RIGHT = 50,
    TOP = 96,
    HEIGHT = 260,
    BOTTOM = TOP + HEIGHT,
    AXIS = 30,
    LABEL_ROWS = 4,
    ROW_HEIGHT = 14,
    LONGEST_NAME = 24,
    MOST_TICKS = 8,
};

/* The total, and then Okabe and Ito's colours, which stay apart for the colour-blind. */
static const char *const COLOURS[MOST_SERIES] = {"#1f2328", "#0072b2", "#d55e00",
                                                 "#009e73", "#cc79a7", "#e69f00"};

struct plot {
    const struct history *history;
    const struct track *track;
    size_t first, earliest; /* The first point that is drawn, and the commit at the left edge. */
    double low, high;       /* The percentages at its bottom and its top. */
    struct buffer *out;
};

static double x_of(const struct plot *plot, size_t commit)
{
    size_t first = plot->earliest;
    return LEFT + (WIDTH - LEFT - RIGHT) * (double)(commit - first) /
                      (double)(plot->history->count - 1 - first);
}

static double y_of(const struct plot *plot, double percent)
{
    return BOTTOM - HEIGHT * (percent - plot->low) / (plot->high - plot->low);
}

/* It spans a percent at least, so that noise does not look like a change. */
static void find_range(struct plot *plot)
{
    plot->low = -0.5;
    plot->high = 0.5;
    for (size_t i = plot->first; i < plot->track->points.count; i++) {
        for (size_t series = 0; series < plot->track->series; series++) {
            struct estimate level = plot->track->points.items[i].levels[series];
            plot->low = fmin(plot->low, level.percent - estimate_margin(level));
            plot->high = fmax(plot->high, level.percent + estimate_margin(level));
        }
    }
    double room = (plot->high - plot->low) / 20;
    plot->low -= room;
    plot->high += room;
}

/* A line at every 1, 2 or 5 times a power of ten. */
static void write_axes(const struct plot *plot)
{
    double span = plot->high - plot->low, step = pow(10, floor(log10(span / MOST_TICKS)));
    for (int i = 0; i < 3 && span / step > MOST_TICKS; i++)
        step *= i == 1 ? 2.5 : 2;
    for (int i = 0; i <= MOST_TICKS; i++) {
        double percent = (ceil(plot->low / step) + i) * step + 0.0, y = y_of(plot, percent);
        if (percent <= plot->high)
            buffer_printf(plot->out,
                          "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/><text x=\"%d\" y=\"%.1f\" "
                          "text-anchor=\"end\" fill=\"#59636e\">%+g%%</text>\n",
                          LEFT, y, WIDTH - RIGHT, percent == 0 ? "#8c959f" : "#e6eaee", LEFT - 8,
                          y + 4, percent);
    }
    const struct history *history = plot->history;
    size_t stride = (history->count - 1 - plot->earliest) / (MOST_TICKS + 2) + 1;
    for (size_t commit = plot->earliest; commit < history->count; commit += stride)
        buffer_printf(plot->out,
                      "<path d=\"M%.1f %dv5\" stroke=\"#59636e\"/><text x=\"%.1f\" y=\"%d\" "
                      "text-anchor=\"middle\" fill=\"#59636e\">%s</text>\n",
                      x_of(plot, commit), BOTTOM, x_of(plot, commit), BOTTOM + 18,
                      commit_short(history->commits[commit].id).text);
}

/* Its word is left out where it would not fit. */
static void write_stretch(const struct plot *plot, size_t from, size_t to, const char *colour,
                          const char *word)
{
    if (to <= plot->earliest)
        return;
    double x = x_of(plot, from > plot->earliest ? from : plot->earliest),
           width = x_of(plot, to) - x;
    buffer_printf(plot->out,
                  "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\">"
                  "<title>%s</title></rect>\n",
                  x, TOP, width, HEIGHT, colour, word);
    if (width > CAPTION_CHAR_WIDTH * (double)strlen(word))
        buffer_printf(
            plot->out,
            "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\" fill=\"#59636e\">%s</text>\n",
            x + width / 2, BOTTOM - 6, word);
}

static void write_stretches(const struct plot *plot)
{
    const struct track *track = plot->track;
    for (size_t i = 0; i < track->creeps.count; i++)
        write_stretch(plot, track->points.items[track->creeps.items[i].from].commit,
                      track->points.items[track->creeps.items[i].to].commit, "#fff4d6",
                      figure_format("creep %+.1f%%", track->creeps.items[i].sum.percent).text);
    for (size_t i = 0; i < plot->history->gaps.count; i++) {
        const struct gap *gap = &plot->history->gaps.items[i];
        if (gap->track == track)
            write_stretch(plot, gap->from, gap->to, "#e6eaee", "gap");
    }
}

/* A segment joins a point to the one before it in its chain, so no line crosses a gap. */
static void write_series(const struct plot *plot, size_t series)
{
    const struct point *points = plot->track->points.items;
    struct buffer band = {0}, line = {0};
    for (size_t i = plot->first; i < plot->track->points.count; i++) {
        if (!points[i].measurement || points[i].previous < plot->first)
            continue;
        const struct point *previous = &points[points[i].previous];
        struct estimate from = previous->levels[series], to = points[i].levels[series];
        double left = x_of(plot, previous->commit), right = x_of(plot, points[i].commit);
        buffer_printf(&line, "M%.1f %.1fL%.1f %.1f", left, y_of(plot, from.percent), right,
                      y_of(plot, to.percent));
        buffer_printf(&band, "M%.1f %.1fV%.1fL%.1f %.1fV%.1fz", left,
                      y_of(plot, from.percent - estimate_margin(from)),
                      y_of(plot, from.percent + estimate_margin(from)), right,
                      y_of(plot, to.percent + estimate_margin(to)),
                      y_of(plot, to.percent - estimate_margin(to)));
    }
    buffer_printf(
        plot->out,
        "<path d=\"%s\" fill=\"%s\" fill-opacity=\"0.13\"/>\n<path d=\"%s\" stroke=\"%s\" "
        "stroke-width=\"%s\" stroke-linecap=\"round\" fill=\"none\"/>\n",
        buffer_text(&band), COLOURS[series], buffer_text(&line), COLOURS[series],
        series ? "1.4" : "2.4");
    buffer_free(&band);
    buffer_free(&line);
}

static void write_dot(const struct plot *plot, const struct point *point)
{
    const struct commit *commit = &plot->history->commits[point->commit];
    const char *colour = point->step.percent > 0 ? "#b3261e" : "#1a7f37";
    buffer_printf(plot->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"><title>%s ",
                  x_of(plot, point->commit), y_of(plot, point->levels[0].percent),
                  point->step.exists ? 5 : 3, point->step.exists ? colour : COLOURS[0],
                  commit_short(commit->id).text);
    caption_write_tooltip(span_of(commit->subject), plot->out);
    if (point->measurement)
        buffer_printf(plot->out, ": %s",
                      percent_interval(point->change.percent, estimate_margin(point->change),
                                       point->measurement->threshold)
                          .text);
    buffer_add_text(plot->out, "</title></circle>\n");
}

/* A label goes in the first row where it has room, and `ends` says how far each is filled. With
 * none the step keeps only its dot, and its row in the table. */
static void write_step(const struct plot *plot, const struct point *point, double *ends)
{
    struct buffer label = {0};
    buffer_printf(&label, "%s %+.1f%% ",
                  commit_short(plot->history->commits[point->commit].id).text, point->step.percent);
    if (point->step.measure != MEASURE_TOTAL)
        buffer_printf(&label, "%s ", measure_name(point->step.measure));
    if (point->step.function)
        caption_fit(span_of(point->step.function), LONGEST_NAME, &label);
    double x = x_of(plot, point->commit),
           width = CAPTION_CHAR_WIDTH * (double)utf8_width(buffer_span(&label)),
           start = fmax(x - width, 4);
    int row = 0;
    while (row < LABEL_ROWS && start < ends[row])
        row++;
    if (row < LABEL_ROWS) {
        int y = TOP - 6 - row * ROW_HEIGHT;
        ends[row] = start + width + CAPTION_CHAR_WIDTH;
        buffer_printf(plot->out,
                      "<path d=\"M%.1f %dV%.1f\" stroke=\"#8c959f\" stroke-dasharray=\"2\"/>"
                      "<text x=\"%.1f\" y=\"%d\" fill=\"%s\">",
                      x, y + 3, y_of(plot, point->levels[0].percent), start, y,
                      point->step.percent > 0 ? "#b3261e" : "#1a7f37");
        escape_xml(plot->out, buffer_span(&label));
        buffer_add_text(plot->out, "</text>\n");
    }
    buffer_free(&label);
}

static void write_legend(const struct plot *plot)
{
    double x = LEFT;
    for (size_t series = 0; series < plot->track->series; series++) {
        struct buffer label = {0};
        caption_fit(span_of(series ? plot->track->functions[series] : "The total"), LONGEST_NAME,
                    &label);
        buffer_printf(plot->out,
                      "<path d=\"M%.0f 16h14\" stroke=\"%s\" stroke-width=\"3\"/>"
                      "<text x=\"%.0f\" y=\"20\">",
                      x, COLOURS[series], x + 18);
        escape_xml(plot->out, buffer_span(&label));
        buffer_add_text(plot->out, "</text>\n");
        x += 34 + CAPTION_CHAR_WIDTH * (double)utf8_width(buffer_span(&label));
        buffer_free(&label);
    }
}

void history_write_plot(const struct history *history, const struct track *track, size_t first,
                        struct buffer *out)
{
    struct plot plot = {.history = history, .track = track, .first = first, .out = out};
    plot.earliest = first ? track->points.items[first].commit : history->earliest;
    find_range(&plot);
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" width=\"%d\" "
                  "height=\"%d\" viewBox=\"0 0 %d %d\" font-size=\"11\" fill=\"#1f2328\" "
                  "font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\">\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                  WIDTH, BOTTOM + AXIS, WIDTH, BOTTOM + AXIS);
    write_stretches(&plot);
    write_axes(&plot);
    write_legend(&plot);
    for (size_t series = track->series; series-- > 0;)
        write_series(&plot, series);
    double ends[LABEL_ROWS] = {0};
    for (size_t i = first; i < track->points.count; i++) {
        if (track->points.items[i].step.exists)
            write_step(&plot, &track->points.items[i], ends);
        write_dot(&plot, &track->points.items[i]);
    }
    buffer_add_text(out, "</svg>\n");
}
