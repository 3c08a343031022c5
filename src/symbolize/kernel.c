#include "src/symbolize/kernel.h"

static const char LIVE_KALLSYMS[] = "/proc/kallsyms";

/* perf names the image's mapping after a symbol, and gives that symbol's address as the offset. */
static struct span reference_name(const struct kernel *kernel)
{
    struct span name = span_of(kernel->image.binary->path);
    return span_take(&name, KERNEL_PATH) ? name : span_of("");
}

static void forget_kallsyms(struct kernel *kernel)
{
    kallsyms_free(&kernel->kallsyms);
    kernel->source = NULL;
    kernel->reference = 0;
}

void kernel_embed(struct kernel *kernel, const struct symbol_context *context, struct span text)
{
    if (kernel->source || context->options->kallsyms)
        return;
    if (kallsyms_parse(&kernel->kallsyms, text))
        kernel->source = "the recording";
    else
        forget_kallsyms(kernel);
}

static bool load_kallsyms(struct kernel *kernel, const struct symbol_context *context,
                          const char *path)
{
    struct module *module = kernel->image.binary->module;
    struct mapped_file file;
    struct error err;
    if (!mapped_file_open(&file, path, &err)) {
        context_refuse(context, module, path, err.text);
        return false;
    }
    bool usable = kallsyms_parse(&kernel->kallsyms, file.bytes);
    mapped_file_close(&file);
    if (!usable) {
        static const char hidden[] = "it lists no addresses; they are hidden unless it is read as "
                                     "root or with kernel.kptr_restrict=0";
        forget_kallsyms(kernel);
        context_refuse(context, module, path, hidden);
        path = profile_text(context->profile, span_of(path));
        profile_add_note(context->profile, (struct note){path, hidden, NULL, true});
        return false;
    }
    kernel->source = profile_text(context->profile, span_of(path));
    kernel->reference = kallsyms_landmark(&kernel->kallsyms, reference_name(kernel));
    return true;
}

static struct build_id running_build_id(void)
{
    struct mapped_file notes;
    struct error ignored;
    if (!mapped_file_open(&notes, "/sys/kernel/notes", &ignored))
        return (struct build_id){0};
    struct build_id id = build_id_from_notes(notes.bytes, false);
    mapped_file_close(&notes);
    return id;
}

/* Why the running kernel is not the recorded one, as far as its symbols are not needed to tell. */
static const char *doubt_running_kernel(const struct kernel *kernel,
                                        const struct symbol_context *context)
{
    const struct build_id *recorded = &kernel->image.binary->build_id;
    struct build_id running = running_build_id();
    if (recorded->size && !build_id_equal(recorded, &running))
        return "the running kernel's build id is not the recorded one";
    if (!recorded->size && context_origin(context) == ORIGIN_ELSEWHERE)
        return "the recording was made on another machine or kernel";
    if (!reference_name(kernel).size)
        return "the recording does not say where the kernel was loaded";
    return NULL;
}

static bool is_remapped(const struct kernel *kernel)
{
    return !kernel->image.offset && kernel->image.start < 4096 && kernel->image.end < 1U << 31;
}

/* With no build id, the place where the kernel was loaded has to serve as evidence: with KASLR
 * its start is all but unique to a boot, and without, its end is all but unique to a build. */
static const char *doubt_layout(const struct kernel *kernel, const struct symbol_context *context)
{
    const struct mapping *image = &kernel->image;
    if (!kernel->reference || (!image->offset && !is_remapped(kernel)))
        return "the recording does not say where the kernel was loaded";
    bool same_end = image->end == kallsyms_landmark(&kernel->kallsyms, span_of("_etext")) ||
                    image->end == kallsyms_landmark(&kernel->kallsyms, span_of("_edata"));
    if (image->binary->build_id.size || (image->offset == kernel->reference &&
                                         (same_end || context_origin(context) == ORIGIN_HERE)))
        return NULL;
    return "no build id was recorded, and the running kernel is laid out differently";
}

static void try_running_kernel(struct kernel *kernel, const struct symbol_context *context)
{
    const char *doubt = doubt_running_kernel(kernel, context);
    if (!doubt && load_kallsyms(kernel, context, LIVE_KALLSYMS))
        doubt = doubt_layout(kernel, context);
    if (doubt) {
        forget_kallsyms(kernel);
        context_refuse(context, kernel->image.binary->module, LIVE_KALLSYMS, doubt);
    }
}

static void search(struct kernel *kernel, const struct symbol_context *context)
{
    kernel->searched = true;
    if (context->options->kallsyms)
        load_kallsyms(kernel, context, context->options->kallsyms);
    else if (!kernel->source)
        try_running_kernel(kernel, context);
}

/* Where the symbol list has what was at `address`: KASLR moves the image at each boot, and quipper
 * may have moved it to hide the layout. */
static uint64_t listed_address(const struct kernel *kernel, uint64_t address)
{
    if (kernel->reference && is_remapped(kernel))
        return address - kernel->image.start + kernel->reference;
    if (kernel->reference && kernel->image.offset)
        return address - kernel->image.offset + kernel->reference;
    return address;
}

const char *kernel_name(struct kernel *kernel, const struct symbol_context *context,
                        const struct mapping *mapping, uint64_t address)
{
    if (!kernel->image.binary)
        return NULL;
    if (!kernel->searched)
        search(kernel, context);
    const struct symbol_table *table = &kernel->kallsyms.core;
    if (mapping->binary->kind == BINARY_KERNEL_MODULE) {
        /* Modules move independently, so a list from another boot says nothing about them. */
        table = kallsyms_module(&kernel->kallsyms, span_of(mapping->binary->path));
        if (!table || table->items[0].start != mapping->start)
            return NULL;
    } else {
        address = listed_address(kernel, address);
    }
    const struct symbol *symbol = symbol_table_find(table, address);
    if (symbol)
        mapping->binary->module->symbols = kernel->source;
    return symbol ? symbol->name : NULL;
}

void kernel_free(struct kernel *kernel)
{
    kallsyms_free(&kernel->kallsyms);
}
