/* Where results go. A file is written with no name, and put in place once it is whole, so that a
 * failure or a signal leaves no output and harms no earlier one. */
#ifndef FLAMEFOLD_CLI_OUTPUT_H
#define FLAMEFOLD_CLI_OUTPUT_H

#include <stdio.h>

#include "render/common/json.h"
#include "src/cli/command.h"

struct output {
    FILE *stream;
    const char *path;
    char *target; /* The file to replace, with links followed; NULL if written in place. */
    struct buffer temporary; /* The name that it has just before. */
    bool is_named; /* The file system has no nameless files, so it has that name from the start. */
};

/* A value_parser for an enum output_format. */
bool output_parse_format(void *field, const char *value, struct error *err);

/* Decides the format, and refuses one that the command cannot write or a path that is an input. */
bool output_settle(const struct command *command, struct settings *settings, struct error *err);

bool output_spares_inputs(const struct settings *settings, const char *path, struct error *err);

/* With any parents that are missing. */
bool output_make_directory(const char *path, struct error *err);

/* For a result that takes long to get: fails now if `path` could not be written then. It makes a
 * directory, but no file. */
bool output_prepare(const char *path, enum output_format format, struct error *err);

/* Whether it is standard output, by any of its names. */
bool output_is_stdout(const char *path);

bool output_open(struct output *output, const char *path, struct error *err);

/* Puts the file in place, or removes it if any write failed. */
bool output_close(struct output *output, struct error *err);

/* Opens, writes and closes, for a result that is in memory. Frees the buffer either way. */
bool output_write(const char *path, struct buffer *contents, struct error *err);

/* A JSON object that goes to its file as it is written. It must not be moved while it is open. */
struct json_output {
    struct json json;
    struct output file;
    struct buffer pending;
};

/* Opens the file and the object. `limit` is that of --limit, or 0. */
bool output_open_json(struct json_output *output, const char *path, size_t limit,
                      struct error *err);
bool output_close_json(struct json_output *output, struct error *err);

#endif
