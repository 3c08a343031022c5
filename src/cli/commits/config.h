/* flamefold.ini: how to build a commit, and its benchmarks. docs/commits.md describes it. */
#ifndef FLAMEFOLD_CLI_COMMITS_CONFIG_H
#define FLAMEFOLD_CLI_COMMITS_CONFIG_H

#include "aggregate/commits/suite.h"

#define CONFIG_FILE "flamefold.ini"

struct config_benchmark {
    const char *name, *command;
    struct option_values options;
};

/* All zeros is an empty one. */
struct config {
    const char *build;            /* NULL if there is nothing to build. */
    struct option_values options; /* For every benchmark. */
    ARRAY(struct config_benchmark) benchmarks;
    struct registry texts;
};

/* Paths in it are relative to `directory`. If that is NULL the options are not checked, since those
 * of another commit's file need not be valid here. The error starts with the line. config_free() is
 * needed either way. */
bool config_parse(struct config *config, struct span text, const char *directory,
                  struct error *err);
bool config_read(struct config *config, const char *path, const char *directory, struct error *err);
void config_free(struct config *config);

const struct config_benchmark *config_find(const struct config *config, const char *name);

#endif
