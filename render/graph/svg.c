#include "render/graph/svg.h"

#include <stdlib.h>

#include "aggregate/base/task.h"
#include "aggregate/view/simplify.h"
#include "render/graph/difference.h"
#include "render/graph/drawing.h"
#include "render/graph/packing.h"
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

static void lay_out(struct drawing *drawing)
{
    size_t room = drawing->options->max_height, chrome = GRAPH_HEADER + GRAPH_FOOTER;
    size_t rows = room > chrome + 2 * (size_t)GRAPH_ROW ? (room - chrome) / GRAPH_ROW : 2;
    layout_free(&drawing->layout);
    layout_build(&drawing->layout, drawing->view, drawing->tree, drawing->totals,
                 drawing->least_weight, rows < UINT32_MAX ? (uint32_t)rows : UINT32_MAX);
}

static bool has_own_code(const struct view *view)
{
    for (frame_id frame = 0; frame < frames_count(&view->frames); frame++)
        if (frames_function(&view->frames, frame)->own)
            return true;
    return false;
}

/* A tree that is drawn in place of the view's. All zeros is none. */
struct form {
    struct tree tree;
    struct tally *totals;
};

enum { REVERSED, COLLAPSED, FOLDED, FORMS };

static void use_form(struct drawing *drawing, struct form *form)
{
    drawing->tree = &form->tree;
    drawing->totals = form->totals = tree_totals(&form->tree);
    lay_out(drawing);
}

/* If the graph is too tall and the simplification changes anything, draws that instead. */
static bool try_simpler(struct drawing *drawing, struct form *forms, int which)
{
    if (!drawing->layout.too_deep || drawing->options->reverse)
        return false;
    node_id *copies =
        drawing->drawn_nodes ? alloc_zeroed(drawing->tree->count, sizeof *copies) : NULL;
    if (which == COLLAPSED)
        simplify_libraries(drawing->view, drawing->tree, drawing->totals, &forms[which].tree,
                           copies);
    else
        simplify_recursion(drawing->view, drawing->tree, &forms[which].tree, copies);
    bool differs = forms[which].tree.count != drawing->tree->count;
    for (node_id id = 1; copies && differs && id < drawing->view->tree.count; id++)
        drawing->drawn_nodes[id] = copies[drawing->drawn_nodes[id]];
    free(copies);
    if (differs)
        use_form(drawing, &forms[which]);
    return differs;
}

static void choose_form(struct drawing *drawing, struct form *forms)
{
    if (drawing->options->reverse) {
        tree_reverse(drawing->tree, &forms[REVERSED].tree);
        use_form(drawing, &forms[REVERSED]);
    } else {
        lay_out(drawing);
    }
    drawing->libraries_collapsed =
        has_own_code(drawing->view) && try_simpler(drawing, forms, COLLAPSED);
    drawing->recursion_folded = try_simpler(drawing, forms, FOLDED);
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

static void write_script(const struct templates *templates, struct buffer *out)
{
    buffer_add_text(out, "<style><![CDATA[\n");
    buffer_add_span(out, template_text(templates, "graph.css"));
    buffer_add_text(out, "]]></style>\n<script><![CDATA[\n");
    buffer_add_span(out, template_text(templates, "stacks.js"));
    buffer_add_span(out, template_text(templates, "graph.js"));
    buffer_add_text(out, "]]></script>\n");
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
    write_script(templates, &script);

    size_t room = limit > header.size + RESERVED_BYTES ? limit - header.size - RESERVED_BYTES : 0;
    if (script.size > room / 2 && script.size + frames.size + profile->bytes.size > room) {
        script.size = 0;
        write_frames(drawing, false, &frames);
    }
    svg->lacks_script = !script.size;
    room -= script.size;
    fit_frames(drawing, !svg->lacks_script,
               profile->bytes.size < room - room / 3 ? room - profile->bytes.size : room / 3,
               &frames);
    bool ok =
        frames.size <= room || fail(err, "--max-size: %zu bytes leave no room for a graph", limit);
    if (ok) {
        packing_fit(profile, room - frames.size);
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
    struct tally *totals = tree_totals(&view->tree);
    drawing.tree = &view->tree;
    drawing.totals = totals;

    struct packed_profile profile = {.view = view, .totals = totals, .max_size = options->max_size};
    struct task_thread packer = {0};
    if (!options->no_embed)
        task_start(&packer, options->jobs > 1, packing_try_whole, &profile);
    struct form forms[FORMS] = {0};
    choose_form(&drawing, forms);
    task_wait(&packer);

    bool ok = assemble(&drawing, &profile, templates, svg, err);
    layout_free(&drawing.layout);
    for (size_t i = 0; i < FORMS; i++) {
        tree_free(&forms[i].tree);
        free(forms[i].totals);
    }
    buffer_free(&profile.bytes);
    free(totals);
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
    node_id *drawn_nodes = alloc_zeroed(view->tree.count, sizeof *drawn_nodes);
    for (node_id id = 0; id < view->tree.count; id++)
        drawn_nodes[id] = id;
    bool ok = draw((struct drawing){.view = view,
                                    .options = &adapted,
                                    .comparison = comparison,
                                    .drawn_nodes = drawn_nodes},
                   templates, svg, err);
    free(drawn_nodes);
    return ok;
}
