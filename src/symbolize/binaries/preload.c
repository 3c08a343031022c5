#include "src/symbolize/binaries/preload.h"

#include <stdlib.h>

#include "src/symbolize/binaries/candidates.h"

/* It may turn out that no sample lands in a preloaded file. This size keeps the time wasted on one
 * close to that of reading the kernel's symbols, which has to be waited for anyway. */
enum { LARGEST_PRELOADED = 32 << 20 };

static bool needs_running_kernel(struct resolver *resolver)
{
    const char *path = profile_text(resolver->context.profile, span_of(KERNEL_PATH));
    const struct listed_build_id *listed =
        registry_find(&resolver->binaries.build_ids, &path, sizeof path);
    if (!listed || resolver->context.options->kallsyms || resolver->kernel.source)
        return false;
    struct build_id running = running_kernel_build_id();
    return build_id_equal(&listed->id, &running);
}

static void preload_debug_info(const struct symbol_context *context,
                               const struct listed_build_id *listed)
{
    if (strcmp(listed->path, KERNEL_PATH) == 0)
        return;
    struct candidates candidates = {0};
    candidates_of_file(context, span_of(listed->path), &listed->id, &candidates);
    candidates_of_debug_file(context, &listed->id, &candidates);
    for (size_t i = 0; i < candidates.count; i++) {
        struct image *image = images_open(context->images, candidates.items[i].path);
        if (!image->problem && build_id_equal(&image->file.build_id, &listed->id) &&
            image_has_dwarf(image)) {
            if (image->file.bytes.size <= LARGEST_PRELOADED)
                image_read_units(image);
            break;
        }
    }
    free(candidates.items);
}

void preload_symbols(struct resolver *resolver)
{
    const struct collect_options *options = resolver->context.collector->options;
    const struct registry *listed = &resolver->binaries.build_ids;
    struct kallsyms_files *files = resolver->context.kallsyms_files;
    if (options->jobs <= 1 || !needs_running_kernel(resolver))
        return;
    kallsyms_files_read_ahead(files);
    for (size_t i = 0; !options->skip_debug_info && files->running.is_reading && i < listed->count;
         i++)
        preload_debug_info(&resolver->context, listed->items[i]);
}
