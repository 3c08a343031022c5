/* A result that can be written in several formats, or in all of them as a directory. */
#ifndef FLAMEFOLD_CLI_BUNDLE_H
#define FLAMEFOLD_CLI_BUNDLE_H

#include "src/cli/settings.h"

struct bundle_file {
    enum output_format format;
    const char *name; /* NULL ends a list. */
};

struct bundle {
    const struct settings *settings;
    const struct bundle_file
        *files; /* The graph comes first, since the documents hold or link it. */
    struct document document;
    /* Renders a format other than Markdown and HTML. A graph with nothing to draw stays empty. */
    bool (*render)(const struct bundle *bundle, enum output_format format, struct buffer *out,
                   struct error *err);
};

bool bundle_write(const struct bundle *bundle, const char *path, enum output_format format,
                  struct error *err);

/* The document's options, with the defaults filled in. */
struct report_options bundle_options(const struct settings *settings, struct profile *profile);

#endif
