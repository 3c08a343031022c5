/* A result that can be written in several formats, or in all of them as a directory. */
#ifndef FLAMEFOLD_CLI_BUNDLE_H
#define FLAMEFOLD_CLI_BUNDLE_H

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
    struct notes *notes; /* The document's. Drawing the graph may add one. */
    /* The graph stays empty if there is nothing to draw. NULL if the result has no one graph. */
    bool (*draw)(const struct bundle *bundle, struct svg *svg, struct error *err);
    /* Renders a format other than SVG, Markdown and HTML. */
    void (*render)(const struct bundle *bundle, enum output_format format, struct buffer *out);
};

bool bundle_write(const struct bundle *bundle, const char *path, enum output_format format,
                  struct error *err);

/* The document's options, with the defaults filled in. */
struct report_options bundle_options(struct job *job);

#endif
