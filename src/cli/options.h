/* The table of options, from which both parsing and --help come. */
#ifndef FLAMEFOLD_CLI_OPTIONS_H
#define FLAMEFOLD_CLI_OPTIONS_H

#include "aggregate/base/suggestion.h"
#include "src/cli/command.h"

/* Options may stand before or after the inputs; "--" ends them. `settings` borrows from the
 * arguments, and needs options_free() whatever the outcome. */
bool options_parse(const struct command *command, char *const *arguments, struct settings *settings,
                   struct error *err);

/* The same for options from a file. Of two with one name, the later wins or adds to the first. */
bool options_apply(const struct command *command, const struct option_value *options, size_t count,
                   struct settings *settings, struct error *err);
void options_free(struct settings *settings);

struct option_traits {
    bool exists;
    bool adds; /* A second value does not replace the first. */
    bool takes_path;
};

struct option_traits options_describe(const struct command *command, const char *name);
void options_suggest(const struct command *command, struct suggestion *suggestion);

/* Writes the command's main options, and with `all` the others after them. */
void options_write_help(const struct command *command, bool all, struct buffer *out);

#endif
