/* Everything that the command line says. */
#ifndef FLAMEFOLD_CLI_SETTINGS_H
#define FLAMEFOLD_CLI_SETTINGS_H

#include "aggregate/commits/suite.h"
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
    OUTPUT_CPU_PLOT,
    OUTPUT_MEMORY_PLOT,
    OUTPUT_JUNIT,
    OUTPUT_GITHUB,
    OUTPUT_DIRECTORY,
    OUTPUT_FORMATS
};

struct record_options {
    /* What is 0 or NULL is left to us. */
    size_t runs, frequency;
    const char *event, *call_graph;
    const struct recorder *recorder;

    const char *commands[SIDES];
    bool together, runtime_flags;
    bool is_auto; /* `runs` is then only the most. */
    uint64_t max_time_ns;
    int32_t attach;
    uint64_t duration_ns, timeout_ns;
    const char *work;
    int log;        /* A file for what the commands print, in place of stderr. */
    bool is_repeat; /* Runs like these have had their plan and notes, so only a warning is news. */
};

/* Of the commands that work on commits. */
struct suite_options {
    const char *config, *build;
    struct text_list benchmarks, only; /* Each of the first is NAME=CMD. */
    const char *folder;                /* Gets every format and the runs, beside the `output`. */
    bool merges, keeps;
    size_t parts;
};

struct settings {
    struct text_list inputs;       /* For run and record, the words of the command. */
    struct text_list sides[SIDES]; /* The same inputs, for diff. */
    const char *labels[SIDES];
    bool is_two_columns; /* Both sides are in one file. */
    const char *output;  /* "-" is standard output. */
    enum output_format format;
    struct input_options input;
    struct view_options view, redaction;
    struct graph_options graph;
    struct report_options report;
    struct templates templates;
    struct compare_options compare;
    struct check_options checks;
    struct record_options record;
    struct suite_options suite;
    struct option_values given; /* Every option, in its order. */
    struct file_ids files_read;
    struct text_list repeated; /* The names of options of which only the last value counts. */
    bool gate;
    bool redact, with_source;
    const char *function; /* That `show` is about. */
    size_t limit;         /* Of rows; 0 if not given, SIZE_MAX for all. */
    bool by_total;
    bool maps;
    bool help, help_all; /* The second implies the first. */
};

#endif
