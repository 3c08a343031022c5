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
    OPTIONS_PAGE = 1 << 8,
    OPTIONS_DRAWING = 1 << 9,
    OPTIONS_LINKS = 1 << 10,
    OPTIONS_SOURCE_ROOT = 1 << 11,
    OPTIONS_CHECKS = 1 << 12,
    OPTIONS_LENGTH = 1 << 13,
    OPTIONS_SIDES = 1 << 14,
    OPTIONS_GATES = 1 << 15,
    OPTIONS_REVIEW = 1 << 16,
    OPTIONS_SAMPLING = 1 << 17,
    OPTIONS_ATTACH = 1 << 18,
    OPTIONS_RUNS = 1 << 19,
    OPTIONS_COMMANDS = 1 << 20,
    OPTIONS_SUITE = 1 << 21,
    OPTIONS_RESULTS = 1 << 22,
    OPTIONS_BISECT = 1 << 23,
    OPTIONS_SOURCE_TEXT = 1 << 24,

    OPTIONS_GRAPH = OPTIONS_PAGE | OPTIONS_DRAWING,
    OPTIONS_REPORT = OPTIONS_LINKS | OPTIONS_SOURCE_ROOT,
    OPTIONS_DOCUMENT = OPTIONS_CHECKS | OPTIONS_LENGTH,
    OPTIONS_COMPARE = OPTIONS_GATES | OPTIONS_REVIEW,
    OPTIONS_RECORD = OPTIONS_SAMPLING | OPTIONS_ATTACH,
};

/* What a command needs of its inputs. Anything else is not collected, since it would cost time and
 * multiply the distinct stacks. The options may add to this. */
enum need {
    NEEDS_MERGED_INPUTS = 1 << 0, /* They are read into one profile before the command runs. */
    NEEDS_INLINED_CALLS = 1 << 1, /* Unless --no-inline is given. */
    NEEDS_SOURCE_FILES = 1 << 2,  /* Even then, since they tell own code. */
    NEEDS_LINES = 1 << 3,
    NEEDS_OFFSETS = 1 << 4,
    NEEDS_THREAD_IDS = 1 << 5,
    NEEDS_INVENTORY = 1 << 6,
    NEEDS_LABELS = 1 << 7, /* All of them, and not only those that an option names. */
    NEEDS_TIMES = 1 << 8,

    NEEDED_TO_SAVE = NEEDS_SOURCE_FILES | NEEDS_LINES | NEEDS_OFFSETS | NEEDS_THREAD_IDS |
                     NEEDS_LABELS | NEEDS_TIMES,
};

enum { MAIN_OPTION_GROUPS = 3 };

struct option_group {
    const char *heading;
    const char *names; /* Without their dashes, and with spaces between them. */
};

struct option_help {
    const char *value, *text;
};

struct command {
    const char *name, *summary, *description, *examples;
    const char *usage; /* Its arguments, if they are not INPUT..., with a line for each form. */
    struct option_help output_help; /* What -o takes for this command. */
    /* All that --help shows, and what --help-all shows first. */
    struct option_group main_options[MAIN_OPTION_GROUPS];
    unsigned option_sets;
    unsigned needs, needs_for_directory; /* The second is added if the output is a directory. */
    const char *default_output;          /* NULL if -o must be given. */
    enum output_format formats[OUTPUT_FORMATS]; /* That it can write, the default first. */
    /* Changes the defaults, before the options are parsed. May be NULL. */
    void (*set_defaults)(struct settings *settings);
    /* Checks the arguments, and fills in what follows from them. */
    bool (*check_arguments)(const struct command *command, struct settings *settings,
                            struct error *err);
    bool (*run)(struct job *job, struct error *err);
};

/* The check_arguments of a command that takes a plain list of inputs. */
bool command_require_inputs(const struct command *command, struct settings *settings,
                            struct error *err);

extern const struct command RUN_COMMAND, GRAPH_COMMAND, REPORT_COMMAND, DIFF_COMMAND,
    RECORD_COMMAND, COMPARE_COMMAND, BISECT_COMMAND, HISTORY_COMMAND, TOP_COMMAND, SHOW_COMMAND,
    FOLD_COMMAND, SAVE_COMMAND, INFO_COMMAND;

#endif
