#include "render/graph/svg.h"

#include <inttypes.h>

#include "aggregate/base/utf8.h"
#include "render/escape.h"
#include "render/figures.h"
#include "render/graph/layout.h"
#include "render/template.h"

/* In pixels. The script reads what it needs of these from the file. */
enum { WIDTH = 1200, MARGIN = 12, ROW = 17, HEADER = 62, FOOTER = 36, PADDING = 3 };
static const double CHAR_WIDTH = 6.65, NARROWEST = 0.1;

/* The hue tells the kind of code, and the shade follows from the name alone. */
static const char *fill_of(const struct function *function)
{
    static const char *const own[] = {"#f6a14b", "#f8b15e", "#f3953f", "#f9bd72"};
    static const char *const library[] = {"#9cc3e6", "#aecfec", "#8db9e0", "#bcd8f0"};
    static const char *const kernel[] = {"#d9a9cb", "#e1b9d6", "#d29cc2", "#e7c6de"};
    if (!function || function->kind == FRAME_GROUP)
        return "#e3e6ea";
    if (!function->named)
        return "#c6cbd1";
    unsigned shade = 0;
    for (const char *c = function->name; *c; c++)
        shade = (shade * 31 + (uint8_t)*c) % 1009;
    return (function->kind == FRAME_KERNEL ? kernel : function->own ? own : library)[shade % 4];
}

/* Cuts at a character and only then escapes, so that neither can be split. */
static void write_label(struct span name, double room, struct buffer *out)
{
    size_t columns = room > 0 ? (size_t)(room / CHAR_WIDTH) : 0;
    if (utf8_width(name) <= columns) {
        escape_xml(out, name);
    } else if (columns >= 3) {
        struct span rest = name, ahead = name;
        for (size_t used = 1; (used += utf8_char_width(utf8_take(&ahead))) <= columns;)
            rest = ahead;
        escape_xml(out, span_head(name, name.size - rest.size));
        buffer_add_text(out, "…");
    }
}

static void write_box(const struct view *view, const struct box *box, size_t bottom,
                      struct buffer *out)
{
    const struct function *function = box->node == TREE_TOP ? NULL : view_function(view, box->node);
    struct span name = span_of(function ? function->name : "all");
    double scale = (WIDTH - 2.0 * MARGIN) / (double)view->total.weight;
    double x = MARGIN + (double)box->start * scale, width = (double)box->total.weight * scale;
    size_t y = bottom - ((size_t)box->depth + 1) * ROW;

    buffer_printf(out, "<g data-box=\"%" PRIu32 " %" PRIu64 " %" PRIu64 "\"><title>", box->depth,
                  box->start, box->total.weight);
    escape_xml(out, name);
    buffer_printf(out, "\n%s, ", figure_tally(box->total, view->unit).text);
    escape_xml(out, span_of(figure_percent(box->total.weight, view->total.weight).text));
    if (function && function->module) {
        buffer_add_text(out, ", in ");
        escape_xml(out, span_of(function->module));
    }
    buffer_printf(out,
                  "</title><rect x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\" "
                  "fill=\"%s\"/><text x=\"%.1f\" y=\"%zu\">",
                  x, y, width > 2 ? width - 0.5 : width, ROW - 1, fill_of(function), x + PADDING,
                  y + 12);
    write_label(name, width - 2 * PADDING, out);
    buffer_add_text(out, "</text></g>\n");
}

static void write_header(const struct view *view, size_t height, struct buffer *out)
{
    buffer_printf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d "
        "%zu\" "
        "font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"11\" "
        "fill=\"#1f2328\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
        "<text x=\"%d\" y=\"26\" font-size=\"17\" font-weight=\"bold\">Flame graph</text>\n"
        "<text x=\"%d\" y=\"45\" fill=\"#59636e\">",
        WIDTH, height, WIDTH, height, MARGIN, MARGIN);
    escape_xml(out, span_of(view->event.name));
    buffer_printf(out, ": %s", figure_tally(view->total, view->unit).text);
    if (profile_is_incomplete(view->profile))
        buffer_add_text(out, " <tspan fill=\"#b3261e\" font-weight=\"bold\">Incomplete: the "
                             "recording was cut short</tspan>");
    buffer_add_text(out, "</text>\n");
}

void svg_write(const struct view *view, struct buffer *out)
{
    struct layout layout;
    layout_build(&layout, view,
                 (uint64_t)((double)view->total.weight * NARROWEST / (WIDTH - 2 * MARGIN)));
    size_t bottom = HEADER + (size_t)layout.rows * ROW;
    write_header(view, bottom + FOOTER, out);
    buffer_printf(out, "<g id=\"frames\" data-geometry=\"%d %d %d %g\">\n", WIDTH, MARGIN, PADDING,
                  CHAR_WIDTH);
    for (size_t i = 0; i < layout.boxes.count; i++)
        write_box(view, &layout.boxes.items[i], bottom, out);
    buffer_printf(out, "</g>\n<text id=\"details\" x=\"%d\" y=\"%zu\"/>\n<style><![CDATA[\n",
                  MARGIN, bottom + 22);
    buffer_add_span(out, template_text("graph.css"));
    buffer_add_text(out, "]]></style>\n<script><![CDATA[\n");
    buffer_add_span(out, template_text("graph.js"));
    buffer_add_text(out, "]]></script>\n</svg>\n");
    layout_free(&layout);
}
