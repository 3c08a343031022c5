/* One input file: opening it, finding its format, and running that format's reader. Errors give the
 * place and the cause; the caller adds the file. */
#ifndef FLAMEFOLD_INPUT_FILE_H
#define FLAMEFOLD_INPUT_FILE_H

#include "src/input/formats.h"

/* Set the first three, and leave the rest zero. */
struct input_file {
    const char *path;           /* "-" is stdin. */
    const char *directory;      /* That the file stands for, or NULL. */
    const struct format *named; /* By the user, or NULL. */

    struct mapped_file file;
    struct stat opened; /* Of the path, just before it was opened. */
    struct timespec written;
    const struct format *format;
    struct span content;
    size_t first_line;
    bool unrecognized; /* Opening failed only because no format claimed it. */
};

/* input_file_close() is needed whatever the outcome. */
bool input_file_open(struct input_file *input, struct collector *collector, struct error *err);
bool input_file_read(const struct input_file *input, struct collector *collector,
                     const struct symbol_options *symbols, struct error *err);

/* Fails if the file has become shorter. What was cut from its last page has then been read as
 * zeros, and this is the cause of any other error. */
bool input_file_is_intact(const struct input_file *input, struct error *err);

void input_file_close(struct input_file *input);

#endif
