/* The options of a suite, and where each may be set. */
#ifndef FLAMEFOLD_CLI_COMMITS_SCOPES_H
#define FLAMEFOLD_CLI_COMMITS_SCOPES_H

#include "src/cli/command.h"

enum {
    BISECT_AND_COMPARE_OPTIONS = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_LENGTH |
                                 OPTIONS_PAGE | OPTIONS_SUITE | OPTIONS_RUNS | OPTIONS_SAMPLING |
                                 OPTIONS_GATES | OPTIONS_VIEW | OPTIONS_INPUT,
    COMPARE_OPTIONS = BISECT_AND_COMPARE_OPTIONS | OPTIONS_RESULTS | OPTIONS_REVIEW |
                      OPTIONS_CHECKS | OPTIONS_LINKS | OPTIONS_DRAWING,
};

enum scope { SCOPE_COMMAND_LINE, SCOPE_SUITE, SCOPE_BENCHMARK };

/* The narrowest for which an option can be set. */
enum scope scope_of(const char *option);

/* Whether an option means the same on another machine, and so belongs in a manifest. */
bool scope_is_portable(const char *option);

/* Adds those that are not for the command line alone. */
void scope_add_options(struct option_values *to, const struct option_values *from);

/* No command of the user's. It makes the settings with which a benchmark is recorded and judged. */
extern const struct command BENCHMARK_COMMAND;

#endif
