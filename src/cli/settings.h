/* Everything that the command line says. */
#ifndef FLAMEFOLD_CLI_SETTINGS_H
#define FLAMEFOLD_CLI_SETTINGS_H

#include "aggregate/view/options.h"
#include "render/graph/svg.h"
#include "render/report/report.h"
#include "src/input/input.h"

enum output_format {
    OUTPUT_DEFAULT,
    OUTPUT_TEXT,
    OUTPUT_FOLDED,
    OUTPUT_SVG,
    OUTPUT_MARKDOWN,
    OUTPUT_HTML,
    OUTPUT_SPEEDSCOPE,
    OUTPUT_JSON,
    OUTPUT_PPROF,
    OUTPUT_DIRECTORY,
    OUTPUT_FORMATS
};

struct settings {
    struct text_list inputs;
    const char *output; /* "-" is standard output. */
    enum output_format format;
    struct input_options input;
    struct view_options view;
    struct graph_options graph;
    struct report_options report;
    struct templates templates;
    bool redact;
    size_t limit; /* Of rows; 0 if not given, SIZE_MAX for all. */
    bool by_total;
    bool maps;
    bool help;
};

#endif
