/* The commands. Each is one file that defines one of these, and one row in main.c. */
#ifndef FLAMEFOLD_CLI_COMMAND_H
#define FLAMEFOLD_CLI_COMMAND_H

#include "src/cli/job.h"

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
    OPTIONS_DOCUMENT = 1 << 10,
    OPTIONS_SIDES = 1 << 11,
    OPTIONS_COMPARE = 1 << 12,
    OPTIONS_RECORD = 1 << 13,
};

struct command {
    const char *name, *summary, *description, *examples;
    const char *usage; /* Its arguments, if they are not INPUT... */
    unsigned option_sets;
    const char *default_output;                 /* NULL if -o must be given. */
    enum output_format formats[OUTPUT_FORMATS]; /* That it can write, the default first. */
    /* Adjusts the defaults, before the options are parsed. May be NULL. */
    void (*prepare)(struct settings *settings);
    /* Checks and arranges the arguments of a command that takes no plain list of inputs, and so
     * reads them itself. NULL for the others, whose inputs are read into the job's profile. */
    bool (*settle)(struct settings *settings, struct error *err);
    bool (*run)(struct job *job, struct error *err);
};

extern const struct command GRAPH_COMMAND, REPORT_COMMAND, DIFF_COMMAND, RECORD_COMMAND,
    TOP_COMMAND, FOLD_COMMAND, SAVE_COMMAND, INFO_COMMAND;

#endif
