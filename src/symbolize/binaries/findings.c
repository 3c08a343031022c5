#include "src/symbolize/binaries/findings.h"

#include "src/symbolize/elf/module_layout.h"

static const char TOO_OLD_FOR_PACKAGES[] =
    "a .dwp file needs libdw 0.191 or later; keep the .dwo files, or build flamefold with that";

static struct image *source_of(struct image *image)
{
    return image->debug ? image->debug : image;
}

static void warn(const struct symbol_context *context, const struct binary *binary,
                 const char *text)
{
    notes_add(&context->profile->notes, (struct note){binary->module->path, text, NULL, true});
}

static bool is_first(struct binary *binary, enum binary_finding finding)
{
    bool is_new = !(binary->findings & finding);
    binary->findings |= finding;
    return is_new;
}

void findings_name(const struct symbol_context *context, struct binary *binary, struct image *image)
{
    if (!is_first(binary, FOUND_NAME))
        return;
    binary->module->symbols = profile_copy_text(context->profile, source_of(image)->path);
    if (!linked_files_read_packages() && linked_files_have_package(source_of(image)->path))
        context_refuse(context, binary->module,
                       profile_format(context->profile, "%s.dwp", source_of(image)->path),
                       TOO_OLD_FOR_PACKAGES);
    if (module_layout_starts_with_stubs(&image->file))
        warn(context, binary,
             "its code follows the loader's stubs, whose size was worked out; on a Cortex-A53 that "
             "differs, and only --kallsyms gives the right names");
    if (source_of(image)->dwarf.lacks_shared && !context->collector->options->skip_debug_info)
        warn(context, binary,
             "inlined calls and lines are missing, as the file into which dwz moved a part of its "
             "debug information was not found");
}

void findings_no_name(const struct symbol_context *context, struct binary *binary,
                      struct image *image)
{
    if (!is_first(binary, FOUND_NO_NAME))
        return;
    bool is_stripped = image_is_stripped(image);
    binary->module->is_stripped |= is_stripped;
    context_refuse(context, binary->module, source_of(image)->path,
                   is_stripped ? "it is stripped, and names only the functions that it exports"
                               : "it has no symbol for some of the sampled addresses");
}

void findings_no_source(const struct symbol_context *context, struct binary *binary,
                        struct image *image, uint64_t address)
{
    const struct image *source = source_of(image);
    if (context->collector->options->skip_debug_info ||
        !debug_info_lacks_split_unit(&source->debug_info, address) ||
        !is_first(binary, FOUND_NO_SPLIT_UNIT))
        return;
    const char *cause = "its .dwo or .dwp files were not found";
    if (linked_files_have_package(source->path))
        cause = linked_files_read_packages() ? "its .dwp file does not have them"
                                             : TOO_OLD_FOR_PACKAGES;
    warn(context, binary,
         profile_format(context->profile, "inlined calls and lines are missing, as %s", cause));
}
