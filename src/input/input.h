/* Reads whatever the user names into a profile. */
#ifndef FLAMEFOLD_INPUT_INPUT_H
#define FLAMEFOLD_INPUT_INPUT_H

#include "aggregate/collector.h"
#include "src/input/formats.h"

struct input_options {
    const struct format *format; /* NULL finds each input's format from its content. */
    struct collect_options collect;
    struct symbol_options symbols;
};

/* A path is a file, "-", a perf recording that is a directory, or a directory of profiles. An error
 * names the file, the place and the cause; the profile is then good only for freeing. */
bool input_read_all(struct profile *profile, const char *const *paths, size_t count,
                    const struct input_options *options, struct error *err);

#endif
