#include "render/graph/svg.h"

#include <stdlib.h>

#include "aggregate/base/task.h"
#include "render/graph/difference.h"
#include "render/graph/drawing.h"
#include "render/graph/packing.h"
#include "render/graph/script.h"
#include "render/graph/script_settings.h"

/* Room for the closing tag, and for the notices that fitting the size may add to the header. */
enum { RESERVED_BYTES = 200 };

struct graph_options graph_default_options(void)
{
    return (struct graph_options){.width = 1200,
                                  .max_height = 900,
                                  .min_width = 1,
                                  .max_size = 2000000,
                                  .palette = palette_at(0)};
}

static uint32_t most_rows(const struct graph_options *options)
{
    size_t room = options->max_height, chrome = GRAPH_HEADER + GRAPH_FOOTER;
    size_t rows = room > chrome + 2 * (size_t)GRAPH_ROW ? (room - chrome) / GRAPH_ROW : 2;
    return rows < UINT32_MAX ? (uint32_t)rows : UINT32_MAX;
}

static void lay_out(struct drawing *drawing)
{
    layout_free(&drawing->layout);
    layout_build(&drawing->layout, drawing->view, drawing->tree, drawing->totals,
                 drawing->least_weight, drawing->most_rows);
}

/* Folding recursion loses the least, so it comes first. */
static void simplify(struct drawing *drawing, struct simple_tree *form)
{
    simple_tree_init(form, drawing->view);
    drawing->recursion_folded = simplify_recursion(form);
    drawing->libraries_collapsed =
        simplify_is_needed(&form->tree, form->totals, drawing->most_rows) &&
        simplify_to_fit(form, drawing->most_rows);
    drawing->simple = form;
    drawing->tree = &form->tree;
    drawing->totals = form->totals;
}

/* Holds the tree that is drawn in place of the view's, if one is. */
struct form {
    struct simple_tree simple;
    struct tree reversed;
    struct tally *reversed_totals;
};

static void choose_form(struct drawing *drawing, struct form *form)
{
    if (drawing->options->reverse) {
        tree_reverse_heavy(drawing->tree, drawing->least_weight, &form->reversed);
        drawing->tree = &form->reversed;
        drawing->totals = form->reversed_totals = tree_totals(&form->reversed);
    } else if (simplify_is_needed(drawing->tree, drawing->totals, drawing->most_rows)) {
        simplify(drawing, &form->simple);
    }
    lay_out(drawing);
}

/* All that changes with the layout: the boxes, and what the script is told of them. */
static void write_frames(const struct drawing *drawing, bool has_script, struct buffer *frames)
{
    struct change *changes = drawing->comparison ? difference_measure(drawing) : NULL;
    frames->size = 0;
    drawing_write_frames(drawing, changes, frames);
    if (has_script)
        script_settings_write(drawing, changes, frames);
    free(changes);
}

/* Leaves out more and more of the narrowest frames, until the rest fit or only the root is left. */
static void fit_frames(struct drawing *drawing, bool has_script, size_t budget,
                       struct buffer *frames)
{
    while (frames->size > budget && drawing->layout.boxes.count > 1) {
        uint64_t narrowest = UINT64_MAX;
        for (size_t i = 0; i < drawing->layout.boxes.count; i++)
            if (drawing->layout.boxes.items[i].total.weight < narrowest)
                narrowest = drawing->layout.boxes.items[i].total.weight;
        drawing->least_weight =
            narrowest + (frames->size / 2 > budget ? narrowest : narrowest / 4) + 1;
        drawing->thinned = true;
        lay_out(drawing);
        write_frames(drawing, has_script, frames);
    }
}

/* The picture comes first, as it is all that many viewers show: it may take a third of the room
 * even if the profile must be pruned for that. The script goes if it would take half. */
static bool assemble(struct drawing *drawing, struct packed_profile *profile,
                     const struct templates *templates, struct svg *svg, struct error *err)
{
    struct buffer *out = svg->bytes;
    struct buffer header = {0}, script = {0}, frames = {0};
    size_t limit = drawing->options->max_size;
    drawing_write_header(drawing, &header);
    write_frames(drawing, true, &frames);
    script_write(templates, &script);

    size_t room = limit > header.size + RESERVED_BYTES ? limit - header.size - RESERVED_BYTES : 0;
    if (drawing->options->is_still ||
        (script.size > room / 2 && script.size + frames.size + profile->bytes.size > room)) {
        script.size = 0;
        write_frames(drawing, false, &frames);
    }
    svg->lacks_script = !script.size;
    room -= script.size;
    fit_frames(drawing, !svg->lacks_script,
               profile->bytes.size < room - room / 3 ? room - profile->bytes.size : room / 3,
               &frames);
    bool ok = frames.size <= room && packing_fit(profile, room - frames.size);
    if (!ok) {
        error_set(err, "--max-size: %zu bytes leave no room for a graph", limit);
    } else {
        drawing->pruned = profile->bytes.size && profile->nodes < drawing->view->tree.count - 1;
        drawing_write_header(drawing, out);
        buffer_add_span(out, buffer_span(&frames));
        buffer_add_span(out, buffer_span(&profile->bytes));
        buffer_add_span(out, buffer_span(&script));
        buffer_add_text(out, "</svg>\n");
    }
    buffer_free(&header);
    buffer_free(&script);
    buffer_free(&frames);
    return ok;
}

static bool draw(struct drawing drawing, const struct templates *templates, struct svg *svg,
                 struct error *err)
{
    const struct view *view = drawing.view;
    const struct graph_options *options = drawing.options;
    double share = options->min_width / ((double)options->width - 2 * GRAPH_MARGIN);
    double least_weight = (double)view->total.weight * (share < 1 ? share : 1);
    drawing.least_weight = (uint64_t)least_weight + ((double)(uint64_t)least_weight < least_weight);
    drawing.tree = &view->tree;
    drawing.totals = view->totals;
    drawing.most_rows = most_rows(options);
    if (!drawing.comparison)
        drawing.modules = palette_choose_modules(view);

    struct packed_profile profile = {.view = view, .max_size = options->max_size};
    struct task_thread packer = {0};
    if (!options->no_embed)
        task_start(&packer, options->jobs > 1, packing_try_whole, &profile);
    struct form form = {0};
    choose_form(&drawing, &form);
    task_wait(&packer);

    bool ok = assemble(&drawing, &profile, templates, svg, err);
    layout_free(&drawing.layout);
    simple_tree_free(&form.simple);
    tree_free(&form.reversed);
    free(form.reversed_totals);
    buffer_free(&profile.bytes);
    return ok;
}

bool svg_write(const struct view *view, const struct graph_options *options,
               const struct templates *templates, struct svg *svg, struct error *err)
{
    return draw((struct drawing){.view = view, .options = options}, templates, svg, err);
}

void svg_write_empty(const struct view *view, const struct graph_options *options,
                     struct buffer *out)
{
    drawing_write_header(&(struct drawing){.view = view, .options = options}, out);
    buffer_add_text(out, "</svg>\n");
}

bool svg_write_comparison(const struct comparison *comparison, const struct graph_options *options,
                          const struct templates *templates, struct svg *svg, struct error *err)
{
    const struct view *view = &comparison->table.view;
    struct graph_options adapted = *options;
    adapted.no_embed = true;
    adapted.title = options->title ? options->title : "Differential flame graph";
    return draw((struct drawing){.view = view, .options = &adapted, .comparison = comparison},
                templates, svg, err);
}
