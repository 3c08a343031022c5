/* From what a command and its options need, to what is collected while reading. */
#ifndef FLAMEFOLD_CLI_NEEDS_H
#define FLAMEFOLD_CLI_NEEDS_H

#include "src/cli/command.h"

/* Sets `settings->input.collect`. The output's format must be settled. */
void needs_apply(const struct command *command, struct settings *settings);

#endif
