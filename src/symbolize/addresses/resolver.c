#include "src/symbolize/addresses/resolver.h"

#include <stdlib.h>

#include "src/symbolize/binaries/locate.h"

void resolver_init(struct resolver *resolver, const struct symbol_context *context)
{
    *resolver = (struct resolver){
        .context = *context, .binaries.context = &resolver->context, .input_has_mappings = true};
    ARRAY_PUSH(resolver->locations, (struct location){0});
}

void resolver_free(struct resolver *resolver)
{
    binaries_free(&resolver->binaries);
    kernel_free(&resolver->kernel);
    free(resolver->locations.items);
    free(resolver->scopes.items);
    flat_table_free(&resolver->location_ids);
}

static struct image *image_of(struct resolver *resolver, struct binary *binary)
{
    if (!binary->searched) {
        binary->searched = true;
        struct image *image = binary->image = locate_binary(&resolver->context, binary);
        if (image)
            binary->module->symbols = image->debug ? image->debug->path : image->path;
    }
    return binary->image;
}

static bool link_address(const struct elf_file *file, const struct mapping *mapping,
                         uint64_t address, uint64_t *linked)
{
    *linked = mapping_offset_in_binary(mapping, address);
    if (mapping->binary->kind == BINARY_KERNEL_MODULE)
        return file->header.e_type == ET_REL;
    if (file->has_code)
        return elf_file_address(file, *linked, linked);
    bool known = elf_file_mapping_start(file, mapping->end - mapping->start, linked);
    *linked += address - mapping->start;
    return known && mapping->executable;
}

struct code_site resolver_site(struct resolver *resolver, const struct mapping *mapping,
                               uint64_t address)
{
    struct binary *binary = mapping->binary;
    struct code_site site = {0};
    binaries_identify(&resolver->binaries, binary);
    if (binary->kind == BINARY_KERNEL)
        site.image = kernel_vmlinux(&resolver->kernel, &resolver->context, address, &site.address);
    else if (binary->kind == BINARY_FILE || binary->kind == BINARY_VDSO ||
             binary->kind == BINARY_KERNEL_MODULE)
        site.image = image_of(resolver, binary);
    if (site.image && binary->kind != BINARY_KERNEL &&
        !link_address(&site.image->file, mapping, address, &site.address))
        site.image = NULL;
    return site;
}

/* A name that needs no ELF file, or NULL. */
static const char *listed_name(struct resolver *resolver, const struct mapping *mapping,
                               uint64_t address)
{
    struct binary *binary = mapping->binary, *kernel = resolver->kernel.image.binary;
    if (binary->kind == BINARY_KERNEL_CODE)
        return binary->path[0] ? binary->path : NULL;
    const char *name = embedded_name_in(mapping, address);
    if (name || !kernel || (binary->kind != BINARY_KERNEL && binary->kind != BINARY_KERNEL_MODULE))
        return name;
    /* simpleperf files a module's symbols under the kernel when it took them from kallsyms. */
    binaries_identify(&resolver->binaries, kernel);
    name = embedded_name(kernel->embedded, binary->module, address);
    return name ? name : kernel_name(&resolver->kernel, &resolver->context, mapping, address);
}

static enum frame_kind frame_kind_in(const struct mapping *mapping)
{
    const struct binary *binary = mapping->binary;
    if (mapping->kernel || binary->kind == BINARY_KERNEL)
        return FRAME_KERNEL;
    if (binary->kind == BINARY_ANDROID_JIT || binary->kind == BINARY_ANONYMOUS ||
        path_is_injected_code(span_of(binary->path)))
        return FRAME_JIT;
    return binary->embedded && binary->embedded->type == EMBEDDED_DEX ? FRAME_INTERPRETED
                                                                      : FRAME_NATIVE;
}

static location_id intern_location(struct resolver *resolver, const struct frame *frame,
                                   location_id caller)
{
    struct location location = {profile_frame(resolver->context.profile, frame), caller};
    uint64_t key = (uint64_t)caller << 32 | location.frame;
    location_id id = flat_table_get(&resolver->location_ids, key);
    if (!id) {
        id = (location_id)resolver->locations.count;
        ARRAY_PUSH(resolver->locations, location);
        flat_table_put(&resolver->location_ids, key, id);
    }
    return id;
}

static struct debug_info *debug_info_at(const struct resolver *resolver, struct code_site site)
{
    return site.image && !resolver->context.collector->options->skip_debug_info
               ? image_debug_info(site.image)
               : NULL;
}

/* `frame` is that of the function that holds the code; the calls inlined there go on top of it. */
static location_id add_inlined_calls(struct resolver *resolver, struct frame frame,
                                     const struct scope *innermost)
{
    resolver->scopes.count = 0;
    const struct scope *function = innermost;
    for (; function && function->outer; function = function->outer)
        ARRAY_PUSH(resolver->scopes, function);
    if (function) {
        frame.file = function->file;
        frame.name = frame.name ? frame.name : function->name;
    }
    location_id location = intern_location(resolver, &frame, 0);
    frame.inlined = true;
    while (resolver->scopes.count) {
        const struct scope *scope = resolver->scopes.items[--resolver->scopes.count];
        frame.name = scope->name;
        frame.file = scope->file;
        if (frame.name)
            location = intern_location(resolver, &frame, location);
    }
    return location;
}

static location_id locate_in_binary(struct resolver *resolver, const struct mapping *mapping,
                                    uint64_t address)
{
    struct binary *binary = mapping->binary;
    binaries_identify(&resolver->binaries, binary);
    const char *name = listed_name(resolver, mapping, address);
    struct code_site site = {0};
    if (!name || binary->kind != BINARY_KERNEL_MODULE)
        site = resolver_site(resolver, mapping, address);
    const struct symbol *symbol =
        !name && site.image ? symbol_table_find(image_symbols(site.image), site.address) : NULL;
    if (symbol)
        name = symbol->name;

    struct frame frame = {
        .name = name ? profile_text(resolver->context.profile, span_of(name)) : NULL,
        .module = binary->module,
        .kind = (uint16_t)frame_kind_in(mapping),
    };
    struct debug_info *info = debug_info_at(resolver, site);
    return add_inlined_calls(resolver, frame, info ? debug_info_scope(info, site.address) : NULL);
}

static location_id locate_once(struct resolver *resolver, const struct mapping *mapping,
                               uint64_t address)
{
    uint64_t offset = mapping_offset_in_binary(mapping, address);
    location_id location = flat_table_get(&mapping->binary->locations, offset);
    if (!location) {
        location = locate_in_binary(resolver, mapping, address);
        flat_table_put(&mapping->binary->locations, offset, location);
    }
    return location;
}

static struct span name_at(const struct resolver *resolver, location_id location)
{
    const char *name =
        profile_frame_at(resolver->context.profile, resolver->locations.items[location].frame)
            ->name;
    return span_of(name ? name : "");
}

/* A chain also holds addresses that follow no call: a trampoline that a signal handler or a
 * coroutine returns into, and an interrupted kernel function's first byte. Before them lies only
 * padding. */
static location_id locate_return(struct resolver *resolver, const struct mapping *mapping,
                                 uint64_t address)
{
    static const char *const padding[] = {"__pfx_", "__cfi_", NULL};
    static const char *const trampolines[] = {"__restore",          "__kernel_rt_sigreturn",
                                              "__kernel_sigreturn", "__start_context",
                                              "__startcontext",     NULL};
    location_id call = locate_once(resolver, mapping, address - 1);
    struct span name = name_at(resolver, call);
    if (name.size && !span_starts_any(name, padding))
        return call;
    location_id exact = locate_once(resolver, mapping, address);
    return name.size || span_starts_any(name_at(resolver, exact), trampolines) ? exact : call;
}

const struct mapping *resolver_kernel_beyond_mapping(struct resolver *resolver, uint64_t address)
{
    const struct mapping *image = &resolver->kernel.image;
    if (!image->binary || address < image->start)
        return NULL;
    return name_at(resolver, locate_once(resolver, image, address)).size ? image : NULL;
}

/* Adds what tells one address in a function from another, where the options ask for that. */
static location_id refine(struct resolver *resolver, location_id id, const struct mapping *mapping,
                          uint64_t address, enum address_role role)
{
    const struct collect_options *options = resolver->context.collector->options;
    struct location location = resolver->locations.items[id];
    struct frame frame = *profile_frame_at(resolver->context.profile, location.frame);
    if (!frame.name && options->keep_offsets) {
        frame.offset = mapping_offset_in_binary(mapping, address);
        return intern_location(resolver, &frame, location.caller);
    }
    if (!frame.file || role != ADDRESS_LEAF || !options->keep_lines)
        return id;
    struct code_site site = resolver_site(resolver, mapping, address);
    struct debug_info *info = debug_info_at(resolver, site);
    bool has_line = info && debug_info_line(info, site.address, &frame.file, &frame.line);
    return has_line ? intern_location(resolver, &frame, location.caller) : id;
}

location_id resolver_locate(struct resolver *resolver, const struct mapping *mapping,
                            uint64_t address, enum address_role role)
{
    if (!mapping) {
        bool bare = !resolver->input_has_mappings,
             keep = bare || resolver->context.collector->options->keep_offsets;
        return intern_location(resolver,
                               &(struct frame){.offset = keep ? address : 0,
                                               .kind = bare ? FRAME_ADDRESS : FRAME_NATIVE},
                               0);
    }
    location_id location =
        (role == ADDRESS_RETURN ? locate_return : locate_once)(resolver, mapping, address);
    return refine(resolver, location, mapping, address, role);
}

/* simpleperf embeds a runtime's perf-PID.map, and gives its code no mapping. */
static struct frame embedded_compiled_frame(struct resolver *resolver, int32_t pid,
                                            uint64_t address)
{
    struct profile *profile = resolver->context.profile;
    const char *path = profile_format(profile, "perf-%d.map", pid);
    const struct embedded_file *map =
        registry_find(&resolver->binaries.embedded, &path, sizeof path);
    struct module *module = map ? module_for_path(profile, span_of(path), NULL) : NULL;
    return (struct frame){
        .name = embedded_name(map, module, address), .module = module, .kind = FRAME_JIT};
}

location_id resolver_locate_compiled(struct resolver *resolver, const struct mapping *mapping,
                                     struct jit_code *code, uint64_t address)
{
    struct frame frame = {.kind = FRAME_JIT};
    if (resolver->binaries.embedded.count)
        frame = embedded_compiled_frame(resolver, code->pid, address);
    if (!frame.name && mapping) {
        binaries_identify(&resolver->binaries, mapping->binary);
        struct span name =
            jit_code_name(code, &resolver->context, mapping->binary->module, address);
        frame.name = name.size ? profile_text(resolver->context.profile, name) : NULL;
        frame.module = code->module;
    }
    return frame.name ? intern_location(resolver, &frame, 0) : 0;
}
