#include "render/graph/script_settings.h"

#include "aggregate/base/utf8.h"
#include "render/common/escape.h"
#include "render/common/json.h"
#include "render/graph/caption.h"
#include "render/graph/difference.h"

static void write_geometry(const struct drawing *drawing, struct json *json)
{
    json_open(json, "geometry", '{');
    json_number(json, "margin", GRAPH_MARGIN);
    json_number(json, "row", GRAPH_ROW);
    json_number(json, "header", GRAPH_HEADER);
    json_number(json, "footer", GRAPH_FOOTER);
    json_number(json, "padding", GRAPH_PADDING);
    json_number(json, "baseline", GRAPH_BASELINE);
    json_real(json, "charWidth", CAPTION_CHAR_WIDTH);
    json_real(json, "minWidth", drawing->options->min_width);
    json_number(json, "rows", drawing->layout.rows);
    json_number(json, "mostRows", drawing->most_rows);
    json_close(json, '}');
}

static void write_modes(const struct drawing *drawing, struct json *json)
{
    json_open(json, "modes", '{');
    json_bool(json, "icicle", drawing->options->icicle);
    json_bool(json, "reverse", drawing->options->reverse);
    json_bool(json, "libraries", drawing->libraries_collapsed);
    json_bool(json, "recursion", drawing->recursion_folded);
    json_close(json, '}');
}

static void write_notices(const struct drawing *drawing, struct json *json)
{
    const char *simplified = drawing_simplified_notice(drawing);
    json_bool(json, "hidesFrames", *simplified || drawing->layout.too_deep || drawing->thinned);
    json_open(json, "notices", '{');
    json_text(json, "simplified", simplified);
    json_text(json, "tooDeep", TOO_DEEP_NOTICE);
    json_close(json, '}');
}

void script_settings_write_palette(const struct palette *palette, struct json *json)
{
    json_open(json, "palette", '[');
    for (size_t paint = 0; paint < PAINTS; paint++) {
        json_open(json, NULL, '[');
        for (size_t shade = 0; shade <= SHADES; shade++)
            json_text(json, NULL, palette->colours[paint][shade]);
        json_close(json, ']');
    }
    json_close(json, ']');
}

/* A browser cannot say how many columns a character takes, so this lists the code points in the
 * view's names that do not take one, each with its width. */
static void write_widths(const struct view *view, struct json *json)
{
    struct flat_table listed = {0};
    json_open(json, "widths", '[');
    for (size_t i = 0; i < view->frames.functions.count; i++) {
        const struct shown_function *function = view->frames.functions.items[i];
        struct span name = span_of(function->name);
        if (utf8_is_ascii(name))
            continue;
        while (name.size) {
            uint32_t code = utf8_take(&name);
            if (utf8_char_width(code) == 1 || flat_table_get(&listed, code))
                continue;
            flat_table_put(&listed, code, 1);
            json_open(json, NULL, '[');
            json_number(json, NULL, code);
            json_number(json, NULL, utf8_char_width(code));
            json_close(json, ']');
        }
    }
    json_close(json, ']');
    flat_table_free(&listed);
}

/* As a tooltip shows it: cut to a length, and with symbols for control characters. */
static void write_name(struct json *json, const char *key, const char *name)
{
    struct buffer fitted = {0}, shown = {0};
    caption_fit(span_of(name), LONGEST_TOOLTIP, &fitted);
    escape_terminal(&shown, buffer_span(&fitted));
    json_text(json, key, buffer_text(&shown));
    buffer_free(&fitted);
    buffer_free(&shown);
}

void script_settings_write_modules(const struct palette *palette,
                                   const struct painted_modules *modules, const char *key,
                                   struct json *json)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < modules->count; i++) {
        json_open(json, NULL, '{');
        write_name(json, "name", modules->names[i]);
        json_text(json, "fill", palette->of_modules[i][0]);
        json_text(json, "inlinedFill", palette->of_modules[i][1]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_change(const struct comparison *comparison, struct change change,
                         struct json *json)
{
    struct buffer figures = {0};
    difference_describe(comparison, change, &figures);
    json_open(json, NULL, '{');
    json_text(json, "figures", buffer_text(&figures));
    json_text(json, "fill", difference_colour(comparison, change));
    json_bool(json, "isGone", !(change.after > 0));
    json_close(json, '}');
    buffer_free(&figures);
}

/* Each box is [function, depth, samples, weight, inlined], and then its change if it has one. The
 * first is an index into "functions". */
static void write_boxes(const struct drawing *drawing, const struct change *changes,
                        struct json *json)
{
    struct registry listed = {0};
    json_open(json, "boxes", '[');
    for (size_t i = 0; i < drawing->layout.boxes.count; i++) {
        const struct box *box = &drawing->layout.boxes.items[i];
        const struct shown_function *function = drawing_function(drawing, box);
        json_open(json, NULL, '[');
        json_number(
            json, NULL,
            registry_index(registry_intern(&listed, &function, sizeof function, sizeof function)));
        json_number(json, NULL, box->depth);
        json_number(json, NULL, box->total.samples);
        json_number(json, NULL, box->total.weight);
        json_number(json, NULL, frame_is_inlined(drawing->tree->nodes[box->node].key));
        if (changes)
            write_change(drawing->comparison, changes[i], json);
        json_close(json, ']');
    }
    json_close(json, ']');

    json_open(json, "hidingBoxes", '[');
    for (size_t i = 0; drawing->simple && i < drawing->layout.boxes.count; i++)
        if (drawing->simple->hides[drawing->layout.boxes.items[i].node])
            json_number(json, NULL, i);
    json_close(json, ']');

    json_open(json, "functions", '[');
    for (size_t i = 0; i < listed.count; i++) {
        const struct shown_function *function = *(const struct shown_function **)listed.items[i];
        json_open(json, NULL, '{');
        write_name(json, "name", function ? function->name : "all");
        if (function && function->module)
            write_name(json, "module", function->module);
        json_number(json, "paint", paint_of(function));
        json_close(json, '}');
    }
    json_close(json, ']');
    registry_free(&listed);
}

void script_settings_write(const struct drawing *drawing, const struct change *changes,
                           struct buffer *out)
{
    struct json json = {.out = out, .compact = true};
    buffer_add_text(out, "<metadata id=\"flamefold-settings\">");
    json_open(&json, NULL, '{');
    json_text(&json, "unit", unit_name(drawing->view->unit));
    write_geometry(drawing, &json);
    write_modes(drawing, &json);
    write_notices(drawing, &json);
    script_settings_write_palette(drawing->options->palette, &json);
    script_settings_write_modules(drawing->options->palette, &drawing->modules, "modules", &json);
    write_widths(drawing->view, &json);
    if (drawing->options->no_embed)
        write_boxes(drawing, changes, &json);
    json_close(&json, '}');
    buffer_add_text(out, "</metadata>\n");
}
