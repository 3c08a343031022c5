/* The table of options, from which both parsing and --help come. */
#ifndef FLAMEFOLD_CLI_OPTIONS_H
#define FLAMEFOLD_CLI_OPTIONS_H

#include "src/cli/command.h"

/* Options may stand before or after the inputs; "--" ends them. `settings` borrows from the
 * arguments, and needs options_free() whatever the outcome. */
bool options_parse(const struct command *command, char *const *arguments, struct settings *settings,
                   struct error *err);
void options_free(struct settings *settings);

void options_write_help(const struct command *command, struct buffer *out);

#endif
