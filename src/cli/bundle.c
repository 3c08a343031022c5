#include "src/cli/bundle.h"

#include <stdlib.h>
#include <unistd.h>

#include "src/cli/advice.h"
#include "src/cli/output.h"

enum { DEFAULT_ROWS = 15 };

struct report_options bundle_options(struct job *job)
{
    const struct settings *settings = job->settings;
    struct report_options options = settings->report;
    options.title = settings->graph.title;
    options.rows = settings->limit ? settings->limit : DEFAULT_ROWS;
    char *here = getcwd(NULL, 0);
    if (here && !options.source_root)
        options.source_root = registry_text(&job->texts, span_of(here));
    free(here);
    return options;
}

/* Into `contents[format]`. */
static bool render(const struct bundle *bundle, enum output_format format, struct buffer *contents,
                   struct error *err)
{
    struct buffer *out = &contents[format], *graph = &contents[OUTPUT_SVG];
    if (format == OUTPUT_MARKDOWN)
        return document_write_markdown(&bundle->document,
                                       graph->size ? bundle->files[0].name : NULL, out, err);
    if (format == OUTPUT_HTML)
        return document_write_html(&bundle->document, buffer_span(graph), out, err);
    if (format != OUTPUT_SVG) {
        bundle->render(bundle, format, out);
        return true;
    }
    struct svg svg = {.bytes = graph};
    bool ok = bundle->draw(bundle, &svg, err);
    advise_on_graph(&svg, bundle->notes);
    return ok;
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
        if (!contents[file->format].size) /* An earlier run's graph would pass for this one's. */
            unlink(paths[file->format]);
        else if (!output_write(paths[file->format], &contents[file->format], err))
            return false;
    }
    return true;
}

static bool write_file(const struct bundle *bundle, const char *path, enum output_format format,
                       struct buffer *contents, struct error *err)
{
    return output_spares_inputs(bundle->job->settings, path, err) &&
           (format != OUTPUT_HTML || !bundle->draw || render(bundle, OUTPUT_SVG, contents, err)) &&
           render(bundle, format, contents, err) &&
           (contents[format].size || format != OUTPUT_SVG ||
            fail(err, "nothing to draw: there are no samples")) &&
           output_write(path, &contents[format], err);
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
