#include "src/cli/bundle.h"

#include <stdlib.h>
#include <unistd.h>

#include "src/cli/advice.h"
#include "src/cli/output.h"

enum { DEFAULT_ROWS = 15, DEFAULT_PAGE_SIZE = 10000000 };

struct report_options bundle_options(struct job *job)
{
    const struct settings *settings = job->settings;
    struct report_options options = settings->report;
    options.title = settings->graph.title;
    options.rows = settings->limit ? settings->limit : DEFAULT_ROWS;
    options.is_limited = settings->limit > 0;
    char *here = getcwd(NULL, 0);
    if (here && !options.source_root)
        options.source_root = registry_text(&job->texts, span_of(here));
    free(here);
    return options;
}

struct graph_options bundle_page_options(const struct settings *settings)
{
    struct graph_options options = settings->graph;
    options.max_size = DEFAULT_PAGE_SIZE;
    for (size_t i = 0; i < settings->given.count; i++)
        if (strcmp(settings->given.items[i].name, "max-size") == 0)
            options.max_size = settings->graph.max_size;
    return options;
}

struct graph_options bundle_svg_options(const struct settings *settings, size_t room)
{
    const size_t smallest_useful = 10000;
    struct graph_options options = settings->graph;
    room = room > smallest_useful ? room : smallest_useful;
    options.max_size = options.max_size < room ? options.max_size : room;
    return options;
}

/* What the page leaves for its graph. A page that cannot be written fails when it is. */
static size_t room_for_graph(const struct document *document, size_t limit)
{
    const size_t room_for_notes = 1000;
    struct buffer rest = {0};
    struct error ignored;
    document_write_html(document, span_of(""), &rest, &ignored);
    size_t used = rest.size + room_for_notes;
    buffer_free(&rest);
    return used < limit ? limit - used : 0;
}

/* `out` stays empty if there can be no explorer. */
static void render_explorer(const struct bundle *bundle, const struct document *document,
                            struct buffer *out)
{
    const struct settings *settings = bundle->job->settings;
    struct graph_options options = bundle_page_options(settings);
    struct explorer explorer = {&options, &settings->templates, document->options->source, out, ""};
    if (!bundle->explore || !explorer_is_possible(&options, &settings->templates))
        return;
    options.max_size = room_for_graph(document, options.max_size);
    if (bundle->explore(bundle, &explorer) && explorer.left_out[0])
        notes_add(bundle->notes, (struct note){.text = explorer.left_out});
}

static bool render_graph(const struct bundle *bundle, const struct graph_options *options,
                         struct buffer *graph, struct error *err)
{
    struct svg svg = {.bytes = graph};
    bool ok = bundle->draw(bundle, options, &svg, err);
    advise_on_graph(&svg, bundle->notes);
    return ok;
}

/* In place of the explorer. The table of all functions goes with it, unless that takes half of the
 * room. `drawn` is a directory's SVG, which serves if it would be drawn the same; or it is empty.
 */
static bool render_svg_for_page(const struct bundle *bundle, struct document *document,
                                struct span drawn, struct buffer *out, struct error *err)
{
    const struct settings *settings = bundle->job->settings;
    size_t limit = bundle_page_options(settings).max_size;
    document->has_explorer = false;
    if (!bundle->draw)
        return true;
    document->lists_all_functions = true;
    size_t room = room_for_graph(document, limit);
    if (room < limit / 2) {
        document->lists_all_functions = false;
        room = room_for_graph(document, limit);
    }
    struct graph_options options = bundle_svg_options(settings, room);
    if (!drawn.size || options.max_size != settings->graph.max_size)
        return render_graph(bundle, &options, out, err);
    buffer_add_span(out, drawn);
    return true;
}

static bool render_page(const struct bundle *bundle, struct span drawn, struct buffer *out,
                        struct error *err)
{
    struct document document = bundle->document;
    struct buffer graph = {0};
    document.has_explorer = true;
    render_explorer(bundle, &document, &graph);
    bool ok = (graph.size || render_svg_for_page(bundle, &document, drawn, &graph, err)) &&
              document_write_html(&document, buffer_span(&graph), out, err);
    buffer_free(&graph);
    if (ok && bundle->notes && out->size > bundle_page_options(bundle->job->settings).max_size)
        notes_add(bundle->notes,
                  (struct note){.text = "the page is over --max-size, since its text leaves too "
                                        "little room; --limit shortens its tables",
                                .is_warning = true});
    return ok;
}

/* Into `contents[format]`. JSON has no bound, so it is not held in memory, but left for put(). */
static bool render(const struct bundle *bundle, enum output_format format, struct buffer *contents,
                   struct error *err)
{
    struct buffer *out = &contents[format], *graph = &contents[OUTPUT_SVG];
    if (format == OUTPUT_MARKDOWN)
        return document_write_markdown(&bundle->document,
                                       graph->size ? bundle->files[0].name : NULL, out, err);
    if (format == OUTPUT_HTML)
        return render_page(bundle, buffer_span(graph), out, err);
    if (format == OUTPUT_SVG)
        return render_graph(bundle, &bundle->job->settings->graph, graph, err);
    return format == OUTPUT_JSON || bundle->render(bundle, format, out, err);
}

static bool put(const struct bundle *bundle, const char *path, enum output_format format,
                struct buffer *contents, struct error *err)
{
    if (format != OUTPUT_JSON)
        return output_write(path, &contents[format], err);
    struct json_output output;
    if (!output_open_json(&output, path, bundle->job->settings->limit, err))
        return false;
    bundle->write_json(bundle, &output.json);
    return output_close_json(&output, err);
}

static bool write_directory(const struct bundle *bundle, const char *directory,
                            struct buffer *contents, struct error *err)
{
    const char *paths[OUTPUT_FORMATS];
    for (const struct bundle_file *file = bundle->files; file->name; file++) {
        paths[file->format] = registry_format(&bundle->job->texts, "%s/%s", directory, file->name);
        if (!output_spares_inputs(bundle->job->settings, paths[file->format], err) ||
            !render(bundle, file->format, contents, err))
            return false;
    }
    if (!output_make_directory(directory, err))
        return false;
    for (const struct bundle_file *file = bundle->files; file->name; file++) {
        /* An earlier run's graph or profile would pass for this one's. */
        if (file->format != OUTPUT_JSON && !contents[file->format].size)
            unlink(paths[file->format]);
        else if (!put(bundle, paths[file->format], file->format, contents, err))
            return false;
    }
    return true;
}

static bool write_file(const struct bundle *bundle, const char *path, enum output_format format,
                       struct buffer *contents, struct error *err)
{
    return output_spares_inputs(bundle->job->settings, path, err) &&
           render(bundle, format, contents, err) &&
           (contents[format].size || format != OUTPUT_SVG ||
            fail(err, "nothing to draw: there are no samples")) &&
           put(bundle, path, format, contents, err);
}

bool bundle_write(const struct bundle *bundle, const char *path, enum output_format format,
                  struct error *err)
{
    struct buffer contents[OUTPUT_FORMATS] = {{0}};
    bool ok = format == OUTPUT_DIRECTORY ? write_directory(bundle, path, contents, err)
                                         : write_file(bundle, path, format, contents, err);
    for (size_t i = 0; i < COUNT_OF(contents); i++)
        buffer_free(&contents[i]);
    return ok;
}
