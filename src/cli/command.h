/* The commands. Each is one file that defines one of these, and one row in main.c. */
#ifndef FLAMEFOLD_CLI_COMMAND_H
#define FLAMEFOLD_CLI_COMMAND_H

#include "src/cli/settings.h"

enum exit_status { EXIT_OK = 0, EXIT_UNUSABLE = 2 };

/* Options come in sets, and a command takes some of them. */
enum option_set {
    OPTIONS_OUTPUT = 1 << 0,
    OPTIONS_JSON = 1 << 1,
    OPTIONS_ROWS = 1 << 2,
    OPTIONS_TOP = 1 << 3,
    OPTIONS_INFO = 1 << 4,
    OPTIONS_STACKS = 1 << 5,
    OPTIONS_VIEW = 1 << 6,
    OPTIONS_INPUT = 1 << 7,
    OPTIONS_GRAPH = 1 << 8,
    OPTIONS_REPORT = 1 << 9,
};

struct command {
    const char *name, *summary, *description, *examples;
    unsigned option_sets;
    const char *default_output;                 /* NULL if -o must be given. */
    enum output_format formats[OUTPUT_FORMATS]; /* That it can write, the default first. */
    /* Adjusts the defaults, before the options are parsed. May be NULL. */
    void (*prepare)(struct settings *settings);
    /* Writes the result for the inputs, which have been read into the profile. */
    bool (*run)(const struct settings *settings, struct profile *profile, struct error *err);
};

extern const struct command GRAPH_COMMAND, REPORT_COMMAND, TOP_COMMAND, FOLD_COMMAND, SAVE_COMMAND,
    INFO_COMMAND;

#endif
