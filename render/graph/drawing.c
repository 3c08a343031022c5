#include "render/graph/drawing.h"

#include <inttypes.h>
#include <math.h>

#include "aggregate/base/utf8.h"
#include "render/common/empty_view.h"
#include "render/common/escape.h"
#include "render/common/figures.h"
#include "render/common/recording.h"
#include "render/graph/caption.h"
#include "render/graph/difference.h"

enum { LEGEND_Y = 66, SWATCH = 11 };

/* Of the widest common monospace font, at 17 pixels. */
static const double TITLE_CHAR_WIDTH = 10.3;

static size_t height_of(const struct drawing *drawing)
{
    return GRAPH_HEADER + (size_t)drawing->layout.rows * GRAPH_ROW + GRAPH_FOOTER;
}

static bool hides_frames(const struct drawing *drawing, const struct box *box)
{
    return drawing->simple && drawing->simple->hides[box->node];
}

static void write_tooltip(const struct drawing *drawing, const struct box *box,
                          const struct shown_function *function, const struct change *change,
                          struct buffer *out)
{
    const struct view *view = drawing->view;
    buffer_add_text(out, "<title>");
    caption_write(span_of(function ? function->name : "all"), LONGEST_TOOLTIP, out);
    buffer_add_char(out, '\n');
    if (change) {
        difference_describe(drawing->comparison, *change, out);
    } else {
        escape_xml(out, span_of(figure_percent(box->total.weight, view->total.weight).text));
        buffer_printf(out, ", %s%s", figure_tally(box->total, view->unit).text,
                      frame_is_inlined(drawing->tree->nodes[box->node].key) ? ", inlined" : "");
    }
    buffer_add_text(out, hides_frames(drawing, box) ? ", hides frames" : "");
    if (function && function->module) {
        buffer_add_char(out, '\n');
        escape_xml(out, span_of(function->module));
    }
    buffer_add_text(out, "</title>");
}

/* `change` is NULL unless the graph is differential. */
static void write_box(const struct drawing *drawing, const struct box *box,
                      const struct change *change, struct buffer *out)
{
    const struct graph_options *options = drawing->options;
    const struct shown_function *function = drawing_function(drawing, box);
    double scale =
        ((double)options->width - 2 * GRAPH_MARGIN) / (double)drawing->view->total.weight;
    double x = GRAPH_MARGIN + (double)box->start * scale, width = (double)box->total.weight * scale;
    size_t y =
        GRAPH_HEADER +
        (size_t)(options->icicle ? box->depth : drawing->layout.rows - 1 - box->depth) * GRAPH_ROW;
    bool inlined = frame_is_inlined(drawing->tree->nodes[box->node].key);

    buffer_add_text(out, "<g");
    if (options->no_embed) /* For a user's copy of the graph.js of release 0.1.0. */
        buffer_printf(out, " data-box=\"%" PRIu32 " %" PRIu64 " %" PRIu64 " %d %d\"", box->depth,
                      box->total.samples, box->total.weight, paint_of(function), inlined);
    buffer_add_text(out,
                    change && !(change->after > 0) ? " text-decoration=\"line-through\">" : ">");
    write_tooltip(drawing, box, function, change, out);
    buffer_printf(out, "<rect x=\"%.1f\" y=\"%zu\" width=\"%.*f\" height=\"%d\" fill=\"%s\"/>", x,
                  y, width < 0.2 ? 3 : 1, width > 2 ? width - 0.7 : width, GRAPH_ROW - 1,
                  change ? difference_colour(drawing->comparison, *change)
                         : palette_colour(options->palette, &drawing->modules, function, inlined));
    if (hides_frames(drawing, box))
        buffer_printf(out, "<path d=\"M%.1f %zuh%.1f\" stroke=\"#1f2328\" stroke-width=\"2\"/>", x,
                      options->icicle ? y + GRAPH_ROW - 2 : y + 1, width > 2 ? width - 0.7 : width);
    if (box->continues)
        buffer_printf(out,
                      "<path d=\"M%.1f %zuh%.1f\" stroke=\"#1f2328\" stroke-width=\"2\" "
                      "stroke-dasharray=\"2\"/>",
                      x, options->icicle ? y + GRAPH_ROW + 1 : y - 2, width);
    double columns = (width - 2 * GRAPH_PADDING) / CAPTION_CHAR_WIDTH;
    if (columns >= 3 || (function && (double)utf8_width(span_of(function->name)) <= columns)) {
        buffer_printf(out, "<text x=\"%.1f\" y=\"%zu\">", x + GRAPH_PADDING, y + GRAPH_BASELINE);
        caption_write(span_of(function ? function->name : "all"), columns, out);
        buffer_add_text(out, "</text>");
    }
    buffer_add_text(out, "</g>\n");
}

void drawing_write_frames(const struct drawing *drawing, const struct change *changes,
                          struct buffer *out)
{
    buffer_add_text(out, "<g id=\"frames\">\n");
    for (size_t i = 0; i < drawing->layout.boxes.count; i++)
        write_box(drawing, &drawing->layout.boxes.items[i], changes ? &changes[i] : NULL, out);
    buffer_add_text(out, "</g>\n");
}

/* Returns where the next entry goes. */
static double write_legend_entry(struct legend_entry entry, double x, struct buffer *out)
{
    const double most_columns = entry.colour ? 20 : LONGEST_TOOLTIP;
    if (entry.colour)
        buffer_printf(out,
                      "<rect x=\"%.0f\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"2\" fill=\"%s\"/>",
                      x, LEGEND_Y - SWATCH + 2, SWATCH, SWATCH, entry.colour);
    buffer_printf(out, "<text x=\"%.0f\" y=\"%d\" fill=\"#59636e\">", x + SWATCH + 5, LEGEND_Y);
    caption_write(span_of(entry.name), most_columns, out);
    buffer_add_text(out, "</text>\n");
    double columns = fmin((double)utf8_width(span_of(entry.name)), most_columns);
    return x + SWATCH + 20 + columns * CAPTION_CHAR_WIDTH;
}

static void write_legend(const struct drawing *drawing, struct buffer *out)
{
    const struct palette *palette = drawing->options->palette;
    const char *const(*colours)[SHADES + 1] = palette->colours;
    const struct legend_entry kinds[] = {{"own code", colours[PAINT_OWN][0]},
                                         {"library", colours[PAINT_LIBRARY][0]},
                                         {"kernel", colours[PAINT_KERNEL][0]},
                                         {"JIT or Java", colours[PAINT_JIT][0]},
                                         {"unnamed", colours[PAINT_UNNAMED][0]},
                                         {"inlined (paler)", colours[PAINT_OWN][INLINED_SHADE]},
                                         {0}};
    const struct legend_entry besides_modules[] = {{"other modules", colours[PAINT_LIBRARY][0]},
                                                   {"kernel", colours[PAINT_KERNEL][0]},
                                                   {"unnamed", colours[PAINT_UNNAMED][0]},
                                                   {0}};
    double x = GRAPH_MARGIN;
    for (size_t i = 0; i < drawing->modules.count; i++)
        x = write_legend_entry(
            (struct legend_entry){drawing->modules.names[i], palette->of_modules[i][0]}, x, out);
    const struct legend_entry *entry = drawing->modules.count ? besides_modules : kinds;
    for (entry = drawing->comparison ? DIFFERENCE_LEGEND : entry; entry->name; entry++)
        x = write_legend_entry(*entry, x, out);
}

/* The graph.js of release 0.1.0 needs each to start with "To fit". */
const char *drawing_simplified_notice(const struct drawing *drawing)
{
    if (drawing->libraries_collapsed && drawing->recursion_folded)
        return "To fit, library internals are collapsed and recursion is folded. " HIDING_NOTICE;
    if (drawing->libraries_collapsed)
        return "To fit, library internals are collapsed. " HIDING_NOTICE;
    return drawing->recursion_folded ? "To fit, recursion is folded. " HIDING_NOTICE : "";
}

/* The script rewrites this line, as it changes what is shown. */
static void write_notice(const struct drawing *drawing, struct buffer *out)
{
    buffer_printf(out, "<text id=\"notice\" x=\"%d\" y=\"83\" fill=\"#7a4b00\">", GRAPH_MARGIN);
    buffer_add_text(out, drawing_simplified_notice(drawing));
    if (!drawing->view->total.weight)
        buffer_printf(out, "Nothing to draw: %s.", empty_view_reason(drawing->view).text);
    if (drawing->layout.too_deep)
        buffer_add_text(out, TOO_DEEP_NOTICE " ");
    if (drawing->thinned) {
        uint64_t whole = drawing->view->total.weight;
        buffer_add_text(out, "Frames of ");
        escape_xml(out,
                   span_of(figure_percent(
                               drawing->least_weight < whole ? drawing->least_weight : whole, whole)
                               .text));
        buffer_add_text(out, " or less are merged into their callers.");
    }
    buffer_add_text(out, "</text>\n");
}

static void write_subtitle(const struct drawing *drawing, struct buffer *out)
{
    const struct view *view = drawing->view;
    buffer_printf(out, "<text x=\"%d\" y=\"47\" fill=\"#59636e\">", GRAPH_MARGIN);
    if (profile_is_incomplete(view->profile))
        buffer_add_text(out, "<tspan fill=\"#b3261e\" font-weight=\"bold\">Incomplete: the "
                             "recording was cut short.</tspan> ");
    if (drawing->options->subtitle) {
        escape_xml(out, span_of(drawing->options->subtitle));
        buffer_add_text(out, " · ");
    }
    escape_xml(out, span_of(view->event.name));
    buffer_add_text(out, ": ");
    if (drawing->comparison)
        difference_write_sides(drawing, out);
    else
        buffer_printf(out, "%s%s", figure_tally(view->total, view->unit).text,
                      drawing->options->reverse ? " · leaf first" : "");
    recording_write_recorder(view->profile, " · recorded by ", out);
    if (drawing->pruned || profile_is_pruned(view->profile))
        buffer_add_text(out, " · pruned: the smallest frames are merged into their callers");
    buffer_add_text(out, "</text>\n");
}

/* A user's copy of the graph.js of release 0.1.0 reads these. They also tell our own reader that a
 * graph is differential. */
static void write_attributes(const struct drawing *drawing, struct buffer *out)
{
    const struct graph_options *options = drawing->options;
    buffer_printf(out,
                  " data-unit=\"%s\" data-min-width=\"%g\" data-rows=\"%" PRIu32
                  "\" data-modes=\"%s%s%s%s%s\" data-palette=\"",
                  unit_name(drawing->view->unit), options->min_width, drawing->layout.rows,
                  options->icicle ? "icicle " : "", options->reverse ? "reverse " : "",
                  drawing->libraries_collapsed ? "libraries " : "",
                  drawing->recursion_folded ? "recursion " : "",
                  drawing->comparison ? "difference " : "");
    for (size_t paint = 0; paint < PAINTS; paint++)
        for (size_t shade = 0; shade <= SHADES; shade++)
            buffer_printf(out, "%s ", options->palette->colours[paint][shade]);
    buffer_add_char(out, '"');
}

void drawing_write_header(const struct drawing *drawing, struct buffer *out)
{
    const struct graph_options *options = drawing->options;
    size_t height = height_of(drawing);
    buffer_printf(out,
                  "<svg id=\"flamefold\" xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" "
                  "height=\"%zu\" viewBox=\"0 0 %zu %zu\" "
                  "font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"11\" "
                  "fill=\"#1f2328\"",
                  options->width, height, options->width, height);
    write_attributes(drawing, out);
    /* Its own background keeps it readable on a dark page. */
    buffer_printf(out,
                  ">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<g "
                  "id=\"header\"><rect width=\"100%%\" height=\"%d\" fill=\"#fff\"/>\n"
                  "<text x=\"%d\" y=\"28\" font-size=\"17\" font-weight=\"bold\">",
                  GRAPH_HEADER - 4, GRAPH_MARGIN);
    caption_write(span_of(options->title ? options->title : "Flame graph"),
                  ((double)options->width - 2 * GRAPH_MARGIN) / TITLE_CHAR_WIDTH, out);
    buffer_add_text(out, "</text>\n");
    write_subtitle(drawing, out);
    write_legend(drawing, out);
    write_notice(drawing, out);
    buffer_add_text(out, "</g>\n");
}
