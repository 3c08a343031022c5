#include "src/symbolize/image.h"

#include <errno.h>
#include <unistd.h>

struct image *images_open(struct images *images, const char *path)
{
    path = profile_text(images->profile, span_of(path));
    struct image *image = registry_intern(&images->by_path, &path, sizeof path, sizeof *image);
    struct error err;
    if (!image->file.elf && !image->problem && !elf_file_open(&image->file, path, &err)) {
        image->problem = profile_text(images->profile, span_of(err.text));
        image->absent = access(path, F_OK) != 0 && errno != EACCES;
    }
    return image;
}

void images_free(struct images *images)
{
    for (size_t i = 0; i < images->by_path.count; i++) {
        struct image *image = images->by_path.items[i];
        symbol_table_free(&image->symbols);
        elf_file_close(&image->file);
    }
    registry_free(&images->by_path);
}

const struct symbol_table *image_symbols(struct image *image)
{
    if (!image->symbols_read) {
        image->symbols_read = true;
        elf_file_read_symbols(&image->file, &image->symbols);
        symbol_table_finish(&image->symbols);
    }
    return &image->symbols;
}
