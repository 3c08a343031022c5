#include "render/page/explorer.h"

#include <stdio.h>
#include <stdlib.h>

#include "aggregate/base/task.h"
#include "render/common/figures.h"
#include "render/common/json.h"
#include "render/graph/packing.h"
#include "render/graph/script.h"
#include "render/graph/script_settings.h"
#include "render/page/events.h"
#include "render/page/thinning.h"
#include "render/store/embedded.h"

enum {
    MOST_NODES = 150000, /* With more, a browser takes too long over each change. */
    FEWEST_NODES = 50,
    FEWEST_PAGE_BUCKETS = 128,
    LARGEST_PICTURE = 300000,
    RESERVED_BYTES = 400, /* For the tags, and for saying what was left out. */
};

struct contents {
    struct page_event *events;
    size_t count;
    const struct comparison *comparison; /* NULL for a profile, as are then the colours. */
    const struct registry *mark_colours;
    double scale;
};

bool explorer_is_possible(const struct graph_options *options, const struct templates *templates)
{
    for (const struct template_file *file = templates->items;
         file && file < templates->items + templates->count; file++)
        if (span_starts(span_of(file->name), "graph") ||
            span_is_any(span_of(file->name), (const char *const[]){"stacks.js", "page.js", NULL}))
            return false;
    return !options->no_embed;
}

static void write_settings(const struct explorer *explorer, const struct contents *contents,
                           struct buffer *out)
{
    const struct palette *palette = explorer->options->palette;
    struct json json = {.out = out, .compact = true};
    json_open(&json, NULL, '{');
    script_settings_write_palette(palette, &json);
    json_open(&json, "modules", '[');
    for (const struct page_event *event = contents->events;
         event < contents->events + contents->count; event++) {
        struct painted_modules modules = palette_choose_modules(event->view);
        script_settings_write_modules(palette, &modules, NULL, &json);
    }
    json_close(&json, ']');
    if (contents->comparison) {
        json_open(&json, "markColours", '[');
        for (size_t i = 0; i < contents->mark_colours->count; i++)
            json_text(&json, NULL, contents->mark_colours->items[i]);
        json_close(&json, ']');
    }
    json_real(&json, "scale", contents->scale);
    json_text(&json, "leftOut", explorer->left_out);
    json_bool(&json, "icicle", explorer->options->icicle);
    json_bool(&json, "reverse", explorer->options->reverse);
    json_close(&json, '}');
}

struct reduction {
    size_t most_nodes; /* Of each event. */
    unsigned doublings;
    /* What came of that. */
    size_t nodes;       /* Of the largest event. */
    double least_share; /* Of a frame that was kept; 0 if all were. */
};

static bool pack(const struct explorer *explorer, const struct contents *contents,
                 struct reduction *reduction, struct buffer *out)
{
    struct buffer plain = {0};
    bool is_readable = true;
    reduction->nodes = 0;
    buffer_add_varint(&plain, contents->count);
    for (const struct page_event *event = contents->events;
         event < contents->events + contents->count; event++) {
        struct packed_profile sizes = {.view = event->view};
        struct page_detail detail = {packing_least_weight(&sizes, reduction->most_nodes),
                                     reduction->doublings};
        double share = (double)detail.least_weight / (double)event->view->totals[TREE_TOP].weight;
        reduction->least_share = share > reduction->least_share ? share : reduction->least_share;
        reduction->nodes = sizes.nodes > reduction->nodes ? sizes.nodes : reduction->nodes;
        struct thinned_event thinned;
        if (detail.least_weight)
            thinned_event_make(&thinned, event, detail.least_weight);
        is_readable &= page_profile_put(detail.least_weight ? &thinned.event : event, detail,
                                        explorer->source, &plain);
        if (detail.least_weight)
            thinned_event_free(&thinned);
    }
    out->size = 0;
    if (is_readable)
        embedded_put_packed(buffer_span(&plain), out);
    buffer_free(&plain);
    return is_readable;
}

static void say_what_is_left_out(struct explorer *explorer, const struct contents *contents,
                                 struct reduction reduction)
{
    uint64_t bucket_ns = contents->events[0].cells.bucket_ns << reduction.doublings;
    struct figure frames =
        figure_format("frames under %.2g%% are left out", 100 * reduction.least_share);
    struct figure times =
        figure_format("times are rounded to %s", figure_weight(bucket_ns, UNIT_NANOSECONDS).text);
    bool is_pruned = reduction.least_share > 0;
    if (is_pruned || reduction.doublings)
        snprintf(explorer->left_out, sizeof explorer->left_out, "To fit the page, %s%s%s.",
                 is_pruned ? frames.text : "", is_pruned && reduction.doublings ? ", and " : "",
                 reduction.doublings ? times.text : "");
}

/* Times lose their detail first, as far as a strip across the window would not show it. */
static bool pack_to_fit(struct explorer *explorer, const struct contents *contents, size_t room,
                        struct buffer *out)
{
    const uint32_t unseen_buckets = 1024;
    struct reduction reduction = {.most_nodes = MOST_NODES};
    while (!pack(explorer, contents, &reduction, out) || out->size > room) {
        uint32_t buckets = contents->events[0].cells.buckets >> reduction.doublings;
        if (reduction.nodes <= FEWEST_NODES && buckets <= FEWEST_PAGE_BUCKETS)
            return false;
        reduction.doublings += buckets > FEWEST_PAGE_BUCKETS;
        double part = out->size ? 0.9 * (double)room / (double)out->size : 0.5;
        if (buckets <= unseen_buckets && reduction.nodes > FEWEST_NODES)
            reduction.most_nodes = (size_t)((double)reduction.nodes * part);
    }
    say_what_is_left_out(explorer, contents, reduction);
    return true;
}

/* What is shown without scripts. */
struct picture {
    const struct explorer *explorer;
    const struct view *view; /* One of these two. */
    const struct comparison *comparison;
    struct buffer bytes; /* They stay empty if it would be too small to draw. */
};

static void *draw_picture(void *context)
{
    struct picture *picture = context;
    const struct explorer *explorer = picture->explorer;
    struct graph_options options = *explorer->options;
    options.no_embed = options.is_still = true;
    options.max_size =
        options.max_size / 10 < LARGEST_PICTURE ? options.max_size / 10 : LARGEST_PICTURE;
    struct svg svg = {.bytes = &picture->bytes};
    struct error ignored;
    if (picture->comparison)
        svg_write_comparison(picture->comparison, &options, explorer->templates, &svg, &ignored);
    else
        svg_write(picture->view, &options, explorer->templates, &svg, &ignored);
    return NULL;
}

/* The profile comes first, since a reader of the page looks for it near the start. A comparison's
 * is no input, and has another id. */
static bool write_contents(struct explorer *explorer, const struct contents *contents,
                           struct span picture)
{
    struct buffer rest = {0}, settings = {0}, packed = {0}, *out = explorer->out;
    buffer_add_text(&rest, "<noscript><figure>\n");
    buffer_add_span(&rest, picture);
    buffer_add_text(&rest, "</figure></noscript>\n</div>\n<style>\n");
    buffer_add_span(&rest, template_text(explorer->templates, "explorer.css"));
    buffer_add_text(&rest, "</style>\n<script>\n");
    script_write_modules(explorer->templates, "explorer.js", &rest);
    buffer_add_text(&rest, "</script>");
    write_settings(explorer, contents, &settings);
    size_t used = rest.size + settings.size + RESERVED_BYTES, limit = explorer->options->max_size;
    bool fits = limit > used && pack_to_fit(explorer, contents, limit - used, &packed);
    if (fits) {
        buffer_printf(out, "<div id=\"explorer\">\n<div hidden>%s%d\">",
                      contents->comparison ? "<metadata id=\"flamefold-comparison\" data-version=\""
                                           : EMBEDDED_OPENER,
                      EMBEDDED_PAGE_VERSION);
        buffer_add_span(out, buffer_span(&packed));
        buffer_add_text(out, "</metadata>\n<metadata>");
        write_settings(explorer, contents, out);
        buffer_add_text(out, "</metadata></div>\n");
        buffer_add_span(out, buffer_span(&rest));
    }
    buffer_free(&packed);
    buffer_free(&settings);
    buffer_free(&rest);
    return fits;
}

bool explorer_write(struct explorer *explorer, const struct view *const *views, size_t count)
{
    struct registry texts = {0};
    struct contents contents = {
        .events = alloc_zeroed(count, sizeof *contents.events), .count = count, .scale = 1};
    struct picture picture = {explorer, .view = views[0]};
    struct task_thread beside;
    task_start(&beside, view_is_worth_threads(views[0]), draw_picture, &picture);
    for (size_t i = 0; i < count; i++)
        contents.events[i] = page_event_of_view(views[i], &texts);
    task_wait(&beside);
    bool fits = write_contents(explorer, &contents, buffer_span(&picture.bytes));
    buffer_free(&picture.bytes);
    for (size_t i = 0; i < count; i++)
        page_event_free(&contents.events[i]);
    free(contents.events);
    registry_free(&texts);
    return fits;
}

bool explorer_write_comparison(struct explorer *explorer, const struct comparison *comparison)
{
    /* A mean has fractions, which matter only where the weights are small. */
    double scale = comparison->changes.whole.before < 1e8 ? 1000 : 1;
    struct registry colours = {0};
    struct page_event event = page_event_of_comparison(comparison, scale, &colours);
    struct picture picture = {explorer, .comparison = comparison};
    draw_picture(&picture);
    bool fits = write_contents(explorer, &(struct contents){&event, 1, comparison, &colours, scale},
                               buffer_span(&picture.bytes));
    buffer_free(&picture.bytes);
    page_event_free(&event);
    registry_free(&colours);
    return fits;
}
