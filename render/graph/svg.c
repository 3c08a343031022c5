#include "render/graph/svg.h"

#include <stdlib.h>

#include "aggregate/view/simplify.h"
#include "render/graph/drawing.h"
#include "render/store/embedded.h"

/* Room for the closing tag, and for the notices that fitting the size may add to the header. */
enum { RESERVED_BYTES = 200 };

/* A node of a real profile takes more than a byte, so a larger tree is pruned without first
 * spending seconds on finding that it does not fit. */
enum { FEWEST_NODES_TRIED = 1000000 };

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
    layout_build(&drawing->layout, drawing->view, drawing->tree, drawing->least_weight,
                 rows < UINT32_MAX ? (uint32_t)rows : UINT32_MAX);
}

static bool has_own_code(const struct view *view)
{
    for (label_id label = 0; label < view->labels.functions.count * 2; label += 2)
        if (labels_function(&view->labels, label)->own)
            return true;
    return false;
}

/* If the graph is too tall and the simplification changes anything, draws `simpler` instead. */
static bool try_simpler(struct drawing *drawing,
                        void (*simplify)(const struct view *, const struct tree *, struct tree *,
                                         node_id *),
                        struct tree *simpler)
{
    if (!drawing->layout.too_deep || drawing->options->reverse)
        return false;
    node_id *copies = drawing->places ? alloc_zeroed(drawing->tree->count, sizeof *copies) : NULL;
    simplify(drawing->view, drawing->tree, simpler, copies);
    bool differs = simpler->count != drawing->tree->count;
    for (node_id id = 1; copies && differs && id < drawing->view->tree.count; id++)
        drawing->places[id] = copies[drawing->places[id]];
    free(copies);
    if (!differs)
        return false;
    drawing->tree = simpler;
    lay_out(drawing);
    return true;
}

/* Leaves out more and more of the narrowest frames, until the rest fit or only the root is left. */
static void fit_frames(struct drawing *drawing, size_t budget, struct buffer *frames)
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
        frames->size = 0;
        drawing_write_frames(drawing, frames);
    }
}

static size_t count_at_least(const struct tally *totals, size_t count, uint64_t weight)
{
    size_t found = 0;
    for (size_t node = 1; node < count; node++)
        found += totals[node].weight >= weight;
    return found;
}

/* The least weight that leaves at most `wanted` nodes. */
static uint64_t weight_for_count(const struct tally *totals, size_t count, size_t wanted)
{
    if (count - 1 <= wanted)
        return 0;
    uint64_t low = 0, high = 1;
    for (; count_at_least(totals, count, high) > wanted; high *= 2)
        low = high;
    while (high - low > 1 + low / 64) {
        uint64_t middle = low + (high - low) / 2;
        *(count_at_least(totals, count, middle) > wanted ? &low : &high) = middle;
    }
    return high;
}

struct packed_profile {
    const struct view *view;
    struct tally *totals;
    size_t nodes; /* That it holds. */
    struct buffer bytes;
};

static void pack_profile(struct packed_profile *profile, size_t most_nodes)
{
    size_t count = profile->view->tree.count;
    uint64_t least_weight = weight_for_count(profile->totals, count, most_nodes);
    profile->nodes = count_at_least(profile->totals, count, least_weight);
    profile->bytes.size = 0;
    embedded_write(profile->view, profile->totals, least_weight, &profile->bytes);
}

/* Prunes the profile until it fits, and leaves it out if even its root does not. */
static void fit_profile(struct packed_profile *profile, size_t budget)
{
    while (profile->bytes.size > budget && profile->nodes)
        pack_profile(profile, (size_t)((double)profile->nodes * 0.95 * (double)budget /
                                       (double)profile->bytes.size));
    if (profile->bytes.size > budget)
        profile->bytes.size = 0;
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
static bool assemble(struct drawing *drawing, const struct templates *templates, struct buffer *out,
                     struct error *err)
{
    struct buffer header = {0}, script = {0}, frames = {0};
    struct packed_profile profile = {.view = drawing->view,
                                     .totals = tree_totals(&drawing->view->tree)};
    size_t limit = drawing->options->max_size;
    drawing_write_header(drawing, &header);
    drawing_write_frames(drawing, &frames);
    write_script(templates, &script);
    if (!drawing->options->no_embed)
        pack_profile(&profile, limit > FEWEST_NODES_TRIED ? limit : FEWEST_NODES_TRIED);

    size_t room = limit > header.size + RESERVED_BYTES ? limit - header.size - RESERVED_BYTES : 0;
    if (script.size > room / 2 && script.size + frames.size + profile.bytes.size > room) {
        script.size = 0;
        profile_add_note(drawing->view->profile,
                         (struct note){.text = "the graph cannot zoom or search, as --max-size "
                                               "leaves no room for its script"});
    }
    room -= script.size;
    fit_frames(drawing, profile.bytes.size < room - room / 3 ? room - profile.bytes.size : room / 3,
               &frames);
    bool ok =
        frames.size <= room || fail(err, "--max-size: %zu bytes leave no room for a graph", limit);
    if (ok) {
        fit_profile(&profile, room - frames.size);
        drawing->pruned = profile.bytes.size && profile.nodes < drawing->view->tree.count - 1;
        drawing_write_header(drawing, out);
        buffer_add_span(out, buffer_span(&frames));
        buffer_add_span(out, buffer_span(&profile.bytes));
        buffer_add_span(out, buffer_span(&script));
        buffer_add_text(out, "</svg>\n");
    }
    free(profile.totals);
    buffer_free(&header);
    buffer_free(&script);
    buffer_free(&frames);
    buffer_free(&profile.bytes);
    return ok;
}

static bool draw(struct drawing drawing, const struct templates *templates, struct buffer *out,
                 struct error *err)
{
    const struct view *view = drawing.view;
    const struct graph_options *options = drawing.options;
    struct tree reversed = {0}, collapsed = {0}, folded = {0};
    drawing.tree = &view->tree;
    double share = options->min_width / ((double)options->width - 2 * GRAPH_MARGIN);
    double least_weight = (double)view->total.weight * (share < 1 ? share : 1);
    drawing.least_weight = (uint64_t)least_weight + ((double)(uint64_t)least_weight < least_weight);
    if (options->reverse) {
        tree_reverse(&view->tree, &reversed);
        drawing.tree = &reversed;
    }
    lay_out(&drawing);
    drawing.libraries_collapsed =
        has_own_code(view) && try_simpler(&drawing, simplify_libraries, &collapsed);
    drawing.recursion_folded = try_simpler(&drawing, simplify_recursion, &folded);
    bool ok = assemble(&drawing, templates, out, err);
    layout_free(&drawing.layout);
    tree_free(&reversed);
    tree_free(&collapsed);
    tree_free(&folded);
    return ok;
}

bool svg_write(const struct view *view, const struct graph_options *options,
               const struct templates *templates, struct buffer *out, struct error *err)
{
    return draw((struct drawing){.view = view, .options = options}, templates, out, err);
}

bool svg_write_comparison(const struct comparison *comparison, const struct graph_options *options,
                          const struct templates *templates, struct buffer *out, struct error *err)
{
    const struct view *view = &comparison->pool->view;
    struct graph_options adapted = *options;
    adapted.no_embed = true;
    adapted.title = options->title ? options->title : "Differential flame graph";
    node_id *places = alloc_zeroed(view->tree.count, sizeof *places);
    for (node_id id = 0; id < view->tree.count; id++)
        places[id] = id;
    bool ok = draw(
        (struct drawing){
            .view = view, .options = &adapted, .comparison = comparison, .places = places},
        templates, out, err);
    free(places);
    return ok;
}
