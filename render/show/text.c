/* One function, for a terminal. */
#include "render/show/show.h"

#include <inttypes.h>
#include <stdlib.h>

#include "render/common/escape.h"
#include "render/common/figures.h"
#include "render/common/table.h"

enum { SPARKLINE_COLUMNS = 64 };

static struct figure share_of(const struct portrait *portrait, struct tally tally)
{
    return figure_percent(tally.weight, portrait->view->total.weight);
}

static void write_heading(const struct portrait *portrait, struct buffer *out)
{
    const struct view *view = portrait->view;
    escape_terminal(out, span_of(portrait->function->name));
    buffer_add_text(out, portrait->function->module ? " in " : "");
    escape_terminal(out, span_of(portrait->function->module ? portrait->function->module : ""));
    buffer_printf(out, "\nTotal %s of ", share_of(portrait, portrait->total).text);
    escape_terminal(out, span_of(view->event.name));
    buffer_printf(out, " (%s), self %s (%s)\n", figure_tally(portrait->total, view->unit).text,
                  share_of(portrait, portrait->self).text,
                  figure_tally(portrait->self, view->unit).text);
}

/* Every column has as many buckets, or a steady function would seem to ripple. */
static void write_sparkline(const struct portrait *portrait, struct buffer *out)
{
    static const char *const bars[] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t buckets = portrait->activity.count,
           step = (buckets + SPARKLINE_COLUMNS - 1) / SPARKLINE_COLUMNS;
    uint64_t columns[SPARKLINE_COLUMNS] = {0}, most = 1, duration = buckets * portrait->bucket_ns;
    for (size_t i = 0; i < buckets; i++) {
        columns[i / step] += portrait->activity.items[i];
        most = columns[i / step] > most ? columns[i / step] : most;
    }
    buffer_add_text(out, "\nWhen\n  0 s ");
    for (size_t i = 0; i * step < buckets; i++) {
        size_t height = (size_t)((double)columns[i] / (double)most * 8 + 0.5);
        buffer_add_text(out, bars[height || !columns[i] ? height : 1]);
    }
    buffer_printf(out, " %s\n", figure_moment(duration, duration).text);
}

static void write_neighbours(const struct portrait *portrait, const struct neighbours *list,
                             size_t rows, struct buffer *out)
{
    static const struct column columns[] = {{"Total", COLUMN_NUMBER},
                                            {"Weight", COLUMN_NUMBER},
                                            {"Module", COLUMN_NAME},
                                            {"Function", COLUMN_NAME},
                                            {0}};
    struct table table = {.columns = columns};
    for (size_t i = 0; i < list->count && i < rows; i++) {
        table_add(&table, share_of(portrait, list->items[i].total).text);
        table_add(&table, figure_weight(list->items[i].total.weight, portrait->view->unit).text);
        table_add(&table, list->items[i].function->module);
        table_add(&table, list->items[i].function->name);
    }
    table_finish_terminal(&table, "  ", out);
    buffer_add_text(out, list->count ? "" : "  none\n");
    table_write_left_out(list->count, rows, "more function", "  ", out);
}

static void write_lines(const struct portrait *portrait, struct source_text source, size_t rows,
                        struct buffer *out)
{
    static const struct column columns[] = {{"Self", COLUMN_NUMBER},
                                            {"Total", COLUMN_NUMBER},
                                            {"Line", COLUMN_NAME},
                                            {"Source", COLUMN_NAME},
                                            {0}};
    struct table table = {.columns = columns};
    struct line_weights lines = show_heaviest_lines(portrait, rows);
    for (const struct line_weight *line = lines.items; line && line < lines.items + lines.count;
         line++) {
        table_add(&table, share_of(portrait, line->self).text);
        table_add(&table, share_of(portrait, line->total).text);
        if (line->file)
            table_printf(&table, "%s:%" PRIu64, line->file, line->line);
        else
            table_add(&table, "(no line)");
        table_add(&table, source_text_at(source, line->file, line->line));
    }
    table_finish_terminal(&table, "  ", out);
    table_write_left_out(portrait->lines.count, rows, "lighter line", "  ", out);
    free(lines.items);
}

void show_write_text(const struct portrait *portrait, struct source_text source, size_t rows,
                     struct buffer *out)
{
    write_heading(portrait, out);
    if (portrait->activity.count)
        write_sparkline(portrait, out);
    buffer_add_text(out, "\nCallers\n");
    write_neighbours(portrait, &portrait->callers, rows, out);
    buffer_add_text(out, "\nCallees\n");
    write_neighbours(portrait, &portrait->callees, rows, out);
    buffer_add_text(out, "\nLines\n");
    write_lines(portrait, source, rows, out);
}
