/* A result that can be written in several formats, or in all of them as a directory. */
#ifndef FLAMEFOLD_CLI_BUNDLE_H
#define FLAMEFOLD_CLI_BUNDLE_H

#include "render/common/json.h"
#include "render/page/explorer.h"
#include "src/cli/job.h"

struct bundle_file {
    enum output_format format;
    const char *name; /* NULL ends a list. */
};

struct bundle {
    struct job *job;
    /* The graph comes first, since the documents hold or link it. */
    const struct bundle_file *files;
    struct document document;
    /* The document's. Drawing may add one. NULL if the result has no graphs. */
    struct notes *notes;
    /* The graph stays empty if there is nothing to draw. NULL if the result has no one graph. */
    bool (*draw)(const struct bundle *bundle, const struct graph_options *options, struct svg *svg,
                 struct error *err);
    /* Writes a page's explorer, or returns false if that cannot be. NULL if the result has none. */
    bool (*explore)(const struct bundle *bundle, struct explorer *explorer);
    /* Writes the keys of the result's JSON into the open object. */
    void (*write_json)(const struct bundle *bundle, struct json *json);
    /* Renders the formats other than SVG, Markdown, HTML and JSON; NULL if there are none. What
     * stays empty is left out of a directory. */
    bool (*render)(const struct bundle *bundle, enum output_format format, struct buffer *out,
                   struct error *err);
    void *context; /* For those functions. */
};

bool bundle_write(const struct bundle *bundle, const char *path, enum output_format format,
                  struct error *err);

/* The graph's options, with the default limit of a page on its size. */
struct graph_options bundle_page_options(const struct settings *settings);

/* The same for an SVG in a page that has this much room for it. With next to none, it gets a
 * little. */
struct graph_options bundle_svg_options(const struct settings *settings, size_t room);

/* The document's options, with the defaults filled in. */
struct report_options bundle_options(struct job *job);

#endif
