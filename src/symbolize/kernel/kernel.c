#include "src/symbolize/kernel/kernel.h"

#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/path.h"
#include "src/symbolize/binaries/locate.h"
#include "src/symbolize/elf/symbols.h"

static const char PLACE_UNKNOWN[] =
    "the recording does not say where the kernel was loaded; perf can tell "
    "only as root or with kernel.kptr_restrict=0";

void kernel_set_image(struct kernel *kernel, struct binary *binary, const struct mmap_record *mmap)
{
    kernel->image =
        (struct mapping){mmap->start, mmap->start + mmap->size, mmap->offset, binary, true, true};
    /* perf names the mapping after a symbol, and gives that symbol's address as the offset. */
    struct span name = span_of(binary->path);
    kernel->reference_name = span_take(&name, KERNEL_PATH) ? name : span_of("");
    if (mmap->placement == PLACED_AT_CODE && kernel->reference_name.size)
        kernel->image.offset = mmap->start;
    /* perf inject --mmap2-buildids drops both, but the mapping still starts at that symbol. */
    if (strcmp(binary->path, KERNEL_PATH) == 0 && mmap->build_id.size && mmap->start &&
        (!mmap->offset || mmap->offset == mmap->start)) {
        kernel->reference_name = span_of("_text");
        kernel->image.offset = mmap->start;
    }
}

static void forget_kallsyms(struct kernel *kernel)
{
    kernel->kallsyms = NULL;
    kernel->source = NULL;
    kernel->reference = 0;
}

void kernel_embed(struct kernel *kernel, const struct symbol_context *context, struct span text)
{
    if (kernel->source || context->options->kallsyms)
        return;
    kallsyms_free(&kernel->embedded);
    kallsyms_parse(&kernel->embedded, text);
    if (kallsyms_is_usable(&kernel->embedded)) {
        kernel->kallsyms = &kernel->embedded;
        kernel->source = "the recording";
    }
}

static bool load_kallsyms(struct kernel *kernel, const struct symbol_context *context,
                          const char *path)
{
    struct module *module = kernel->image.binary->module;
    struct error err;
    const struct kallsyms *kallsyms;
    if (!kallsyms_files_read(context->kallsyms_files, path, &kallsyms, &err)) {
        context_refuse(context, module, path, err.text);
        return false;
    }
    if (!kallsyms_is_usable(kallsyms)) {
        static const char hidden[] = "it lists no addresses; they are hidden unless it is read as "
                                     "root or with kernel.kptr_restrict=0";
        context_refuse(context, module, path, hidden);
        notes_add(&context->profile->notes, (struct note){path, hidden, NULL, true});
        return false;
    }
    kernel->kallsyms = kallsyms;
    kernel->source = profile_text(context->profile, span_of(path));
    kernel->reference = kallsyms_landmark(kernel->kallsyms, kernel->reference_name);
    /* As perf does for a kernel that lists no _text. */
    if (!kernel->reference && strcmp(kernel->image.binary->path, KERNEL_PATH) == 0 &&
        kernel->reference_name.size)
        kernel->reference = kallsyms_landmark(kernel->kallsyms, span_of("_stext"));
    return true;
}

/* Why the running kernel is not the recorded one, as far as its symbols are not needed to tell. */
static const char *doubt_running_kernel(const struct kernel *kernel,
                                        const struct symbol_context *context)
{
    const struct build_id *recorded = &kernel->image.binary->build_id;
    struct build_id running = running_kernel_build_id();
    if (recorded->size && !build_id_equal(recorded, &running))
        return "the running kernel's build id is not the recorded one";
    if (!recorded->size && context_origin(context) == ORIGIN_ELSEWHERE)
        return "the recording was made on another machine or kernel";
    return kernel->reference_name.size ? NULL : PLACE_UNKNOWN;
}

static bool is_remapped(const struct kernel *kernel)
{
    return !kernel->image.offset && kernel->image.start < 4096 && kernel->image.end < 1U << 31;
}

/* Whether symbols from another boot can be moved to where the recorded kernel was. */
static bool can_relocate(const struct kernel *kernel, uint64_t reference)
{
    return reference && (kernel->image.offset || is_remapped(kernel));
}

/* perf ends the image's mapping at one of two symbols, depending on its version. */
static bool is_end_of_image(const struct kernel *kernel, uint64_t address)
{
    return address == kallsyms_landmark(kernel->kallsyms, span_of("_etext")) ||
           address == kallsyms_landmark(kernel->kallsyms, span_of("_edata"));
}

/* With no build id, the place where the kernel was loaded has to serve as evidence: with KASLR
 * its start is all but unique to a boot, and without, its end is all but unique to a build. */
static const char *doubt_layout(const struct kernel *kernel, const struct symbol_context *context)
{
    const struct mapping *image = &kernel->image;
    if (!can_relocate(kernel, kernel->reference))
        return PLACE_UNKNOWN;
    bool same_end = is_end_of_image(kernel, image->end);
    if (image->binary->build_id.size || (image->offset == kernel->reference &&
                                         (same_end || context_origin(context) == ORIGIN_HERE)))
        return NULL;
    return "no build id was recorded, and the running kernel is laid out differently";
}

static void try_running_kernel(struct kernel *kernel, const struct symbol_context *context)
{
    const char *doubt = doubt_running_kernel(kernel, context);
    if (!doubt && load_kallsyms(kernel, context, RUNNING_KALLSYMS))
        doubt = doubt_layout(kernel, context);
    if (doubt) {
        forget_kallsyms(kernel);
        context_refuse(context, kernel->image.binary->module, RUNNING_KALLSYMS, doubt);
    }
}

/* perf record keeps a copy by build id, which may come from any boot of that kernel. */
static void try_cached_kallsyms(struct kernel *kernel, const struct symbol_context *context)
{
    const char *path =
        candidates_in_perf_cache(context, &kernel->image.binary->build_id, "kallsyms");
    if (path && load_kallsyms(kernel, context, path) && !can_relocate(kernel, kernel->reference)) {
        forget_kallsyms(kernel);
        context_refuse(context, kernel->image.binary->module, path, PLACE_UNKNOWN);
    }
}

/* `perf record --kcore` keeps a copy in the recording's own directory. */
static void try_kcore_directory(struct kernel *kernel, const struct symbol_context *context)
{
    const char *path = path_below(&context->profile->texts, span_of(context->collector->input.path),
                                  span_of("kcore_dir/kallsyms"));
    if (access(path, F_OK) == 0)
        load_kallsyms(kernel, context, path);
}

static void list_vmlinux_candidates(const struct kernel *kernel,
                                    const struct symbol_context *context,
                                    struct candidates *candidates)
{
    static const char *const homes[][2] = {{"/usr/lib/debug/boot/vmlinux-", ""},
                                           {"/usr/lib/debug/lib/modules/", "/vmlinux"},
                                           {"/lib/modules/", "/build/vmlinux"},
                                           {"/boot/vmlinux-", ""}};
    const struct build_id *id = &kernel->image.binary->build_id;
    const char *release = context->collector->input.facts[FACT_KERNEL],
               *root = context->options->symfs;
    candidates_of_file(context, span_of("vmlinux"), id, candidates);
    candidates_of_debug_file(context, id, candidates);
    for (size_t i = 0; release && id->size && i < COUNT_OF(homes); i++) {
        const char *path =
            profile_format(context->profile, "%s%s%s", homes[i][0], release, homes[i][1]);
        ARRAY_PUSH(*candidates,
                   (struct candidate){path_below(&context->profile->texts,
                                                 span_of(root ? root : ""), span_of(path)),
                                      false, true});
    }
}

static void find_vmlinux(struct kernel *kernel, const struct symbol_context *context)
{
    struct candidates candidates = {0};
    if (context->options->vmlinux)
        ARRAY_PUSH(candidates, (struct candidate){profile_text(context->profile,
                                                               span_of(context->options->vmlinux)),
                                                  true, false});
    else
        list_vmlinux_candidates(kernel, context, &candidates);
    struct image *image = locate_among(context, kernel->image.binary, &candidates);
    free(candidates.items);
    if (!image)
        return;
    /* simpleperf names no symbol, and starts its mapping where the code does. */
    struct span name = kernel->reference_name;
    struct elf_section text = {0};
    while (elf_file_next_section(&image->file, &text) && strcmp(text.name, ".text") != 0)
        continue;
    uint64_t reference =
        name.size ? elf_symbol_address(image->debug ? &image->debug->file : &image->file, name)
                  : text.header.sh_addr;
    if (name.size ? !can_relocate(kernel, reference) : !kernel->image.start) {
        context_refuse(context, kernel->image.binary->module, image->path, PLACE_UNKNOWN);
        return;
    }
    kernel->vmlinux = image;
    kernel->vmlinux_debug = image->debug;
    kernel->vmlinux_reference = reference;
}

/* A list has no build id, so all that can be checked is the length of the kernel's code. */
static void try_given_kallsyms(struct kernel *kernel, const struct symbol_context *context)
{
    const char *path = profile_text(context->profile, span_of(context->options->kallsyms));
    const struct mapping *image = &kernel->image;
    const char *doubt = strcmp(path, RUNNING_KALLSYMS) == 0 && image->binary->build_id.size
                            ? doubt_running_kernel(kernel, context)
                            : NULL;
    if (doubt) {
        context_refuse(context, image->binary->module, path, doubt);
        notes_add(&context->profile->notes,
                  (struct note){path,
                                profile_format(context->profile, "not used for names: %s", doubt),
                                NULL, true});
        return;
    }
    if (!load_kallsyms(kernel, context, path) || !kernel->reference ||
        image->start != image->offset || image->end == image->start)
        return;
    if (!is_end_of_image(kernel, image->end - image->offset + kernel->reference))
        notes_add(&context->profile->notes,
                  (struct note){path,
                                "its code is not as long as the recorded kernel's, so it "
                                "may be from another build and its names wrong",
                                NULL, true});
}

/* kallsyms comes first where the user chose nothing: it is quick to read, and covers modules. */
static void search(struct kernel *kernel, const struct symbol_context *context)
{
    static void (*const sources[])(struct kernel *, const struct symbol_context *) = {
        try_kcore_directory, try_running_kernel, try_cached_kallsyms};
    if (kernel->searched)
        return;
    kernel->searched = true;
    if (context->options->kallsyms)
        try_given_kallsyms(kernel, context);
    for (size_t i = 0; !context->options->kallsyms && !kernel->source && i < COUNT_OF(sources); i++)
        sources[i](kernel, context);
    if (context->options->vmlinux || !kernel->source)
        find_vmlinux(kernel, context);
}

/* Where symbols whose reference symbol is at `reference` have what was at `address`: KASLR moves
 * the image at each boot, and quipper may have moved it to hide the layout. */
static uint64_t relocate(const struct kernel *kernel, uint64_t reference, uint64_t address)
{
    if (reference && (is_remapped(kernel) || !kernel->reference_name.size))
        return address - kernel->image.start + reference;
    return reference && kernel->image.offset ? address - kernel->image.offset + reference : address;
}

/* The first function may have a few instructions of padding before it. On Arm the loader's stubs
 * can come first too, and fill pages; so wide a gap is believed only of a list from the same boot.
 */
static bool is_in_place(const struct kernel *kernel, const struct symbol_context *context,
                        const struct symbol_table *table, const struct mapping *mapping)
{
    const uint64_t padding = 64, most_stubs = 64 << 10;
    const char *machine = context->collector->input.facts[FACT_ARCHITECTURE];
    uint64_t before_first = table->items[0].start - mapping->start;
    bool is_same_boot =
        kernel->kallsyms == &kernel->embedded || kernel->reference == kernel->image.offset;
    bool may_be_arm =
        !machine || span_starts(span_of(machine), "arm") || strcmp(machine, "aarch64") == 0;
    return before_first < padding || (may_be_arm && is_same_boot && before_first < most_stubs &&
                                      table->items[table->count - 1].start < mapping->end);
}

const char *kernel_name(struct kernel *kernel, const struct symbol_context *context,
                        const struct mapping *mapping, uint64_t address)
{
    search(kernel, context);
    if (!kernel->kallsyms)
        return NULL;
    const struct symbol_table *table = &kernel->kallsyms->core;
    if (mapping->binary->kind == BINARY_KERNEL_MODULE) {
        /* Modules move independently, so a list from another boot says nothing about them. */
        table = kallsyms_module(kernel->kallsyms, span_of(mapping->binary->path));
        if (!table)
            return NULL;
        if (!is_in_place(kernel, context, table, mapping)) {
            context_refuse(context, mapping->binary->module, kernel->source,
                           "it has the module at another address than the recorded one");
            return NULL;
        }
    } else if (kernel->vmlinux) {
        return NULL;
    } else {
        address = relocate(kernel, kernel->reference, address);
    }
    const struct symbol *symbol = symbol_table_find(table, address);
    if (symbol)
        mapping->binary->module->symbols = kernel->source;
    return symbol ? symbol->name : NULL;
}

struct image *kernel_vmlinux(struct kernel *kernel, const struct symbol_context *context,
                             uint64_t address, uint64_t *linked)
{
    search(kernel, context);
    *linked = relocate(kernel, kernel->vmlinux_reference, address);
    if (kernel->vmlinux)
        kernel->vmlinux->debug = kernel->vmlinux_debug;
    return kernel->vmlinux;
}

void kernel_free(struct kernel *kernel)
{
    kallsyms_free(&kernel->embedded);
}
