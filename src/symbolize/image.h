/* A local ELF file and what has been read from it. Images are shared by all the inputs of a run,
 * so each file is opened once, and its symbols are read only when a sample needs them. */
#ifndef FLAMEFOLD_SYMBOLIZE_IMAGE_H
#define FLAMEFOLD_SYMBOLIZE_IMAGE_H

#include "src/symbolize/elf_file.h"

struct image {
    const char *path;    /* The key; interned. */
    const char *problem; /* Why it could not be opened, or NULL. */
    bool absent;         /* The problem is only that there is no such file. */
    struct elf_file file;
    bool symbols_read;
    struct symbol_table symbols;
};

struct images {
    struct profile *profile;
    struct registry by_path;
};

/* Never NULL; see `problem`. */
struct image *images_open(struct images *images, const char *path);
void images_free(struct images *images);

const struct symbol_table *image_symbols(struct image *image);

#endif
