#include "src/symbolize/addresses/resolver.h"

#include <stdlib.h>

#include "aggregate/names/own_code.h"
#include "src/symbolize/binaries/locate.h"

void resolver_init(struct resolver *resolver, const struct symbol_context *context)
{
    *resolver = (struct resolver){
        .context = *context, .binaries.context = &resolver->context, .input_has_mappings = true};
    ARRAY_PUSH(resolver->chains, (struct inline_chain){0});
}

void resolver_free(struct resolver *resolver)
{
    binaries_free(&resolver->binaries);
    kernel_free(&resolver->kernel);
    free(resolver->chains.items);
    free(resolver->scopes.items);
    flat_table_free(&resolver->chain_ids);
    flat_table_free(&resolver->unmapped);
}

/* Here and below, texts from binaries belong to the process, so the profile gets copies. */
static struct image *image_of(struct resolver *resolver, struct binary *binary)
{
    if (!binary->searched) {
        binary->searched = true;
        struct image *image = binary->image = locate_binary(&resolver->context, binary);
        if (image)
            binary->module->symbols = profile_copy_text(
                resolver->context.profile, image->debug ? image->debug->path : image->path);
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

/* A name from the recording itself or from kallsyms, or NULL. */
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

static chain_id intern_chain(struct resolver *resolver, location_id location, chain_id caller)
{
    uint64_t key = (uint64_t)caller << 32 | location;
    chain_id id = flat_table_get(&resolver->chain_ids, key);
    if (!id) {
        id = (chain_id)resolver->chains.count;
        ARRAY_PUSH(resolver->chains, (struct inline_chain){location, caller});
        flat_table_put(&resolver->chain_ids, key, id);
    }
    return id;
}

chain_id resolver_chain_of(struct resolver *resolver, location_id location)
{
    return intern_chain(resolver, location, 0);
}

static chain_id plain_chain(struct resolver *resolver, const struct function *function,
                            uint64_t offset)
{
    return resolver_chain_of(resolver,
                             profile_plain_location(resolver->context.profile, function, offset));
}

static struct debug_info *debug_info_at(const struct resolver *resolver, struct code_site site)
{
    return site.image && !resolver->context.collector->options->skip_debug_info
               ? image_debug_info(site.image)
               : NULL;
}

static void set_start(const struct resolver *resolver, struct function *function,
                      struct source_line start)
{
    function->file = profile_copy_text(resolver->context.profile, start.file);
    function->start_line = start.line;
}

/* Puts a location on top of `caller`, which is 0 for a function that is not inlined. */
static chain_id add_location(struct resolver *resolver, const struct function *function,
                             struct source_line at, chain_id caller)
{
    struct profile *profile = resolver->context.profile;
    struct location location = {
        .file = profile_copy_text(profile, at.file), .line = at.line, .inlined = caller != 0};
    return intern_chain(resolver, profile_location_in(profile, function, location), caller);
}

/* `function` holds the code, and the calls that are inlined at `address` go on top of it. Each is
 * at the line of the call that is inlined into it, and the innermost at that of the address. */
static chain_id locate_in_debug_info(struct resolver *resolver, struct function function,
                                     struct debug_info *info, uint64_t address)
{
    resolver->scopes.count = 0;
    for (const struct scope *scope = debug_info_scope(info, address); scope; scope = scope->outer)
        ARRAY_PUSH(resolver->scopes, scope);
    const struct scope *const *scopes = resolver->scopes.items;
    const struct collect_options *options = resolver->context.collector->options;
    /* Source files are costly: to list those of a compilation unit, libdw 0.188 runs and sorts
     * the unit's whole line program. */
    bool wants_files = options->keep_library_files || !function_is_in_library(&function);
    chain_id chain = 0;
    for (size_t i = resolver->scopes.count; i-- > 0;) {
        if (chain && !scopes[i]->name)
            continue;
        if (chain || !function.name)
            function.name = profile_copy_text(resolver->context.profile, scopes[i]->name);
        if (wants_files)
            set_start(resolver, &function, debug_info_start_line(info, scopes[i]));
        struct source_line at = {0};
        if (options->keep_lines)
            at = i ? debug_info_call_line(info, scopes[i - 1]) : debug_info_line(info, address);
        chain = add_location(resolver, &function, at, chain);
    }
    return chain ? chain : plain_chain(resolver, &function, 0);
}

static struct function function_in(const struct resolver *resolver, const struct mapping *mapping,
                                   const char *name)
{
    return (struct function){.name = profile_copy_text(resolver->context.profile, name),
                             .module = mapping->binary->module,
                             .kind = (uint16_t)frame_kind_in(mapping)};
}

/* With no debug information all of a symbol is one location, so its name is interned only once. */
static chain_id locate_symbol(struct resolver *resolver, const struct mapping *mapping,
                              const struct symbol *symbol)
{
    chain_id chain = flat_table_get(&mapping->binary->symbol_chains, symbol->start);
    if (!chain) {
        struct function function = function_in(resolver, mapping, symbol->name);
        chain = plain_chain(resolver, &function, 0);
        flat_table_put(&mapping->binary->symbol_chains, symbol->start, chain);
    }
    return chain;
}

static chain_id locate_in_binary(struct resolver *resolver, const struct mapping *mapping,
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
    struct debug_info *info = debug_info_at(resolver, site);
    if (symbol && !info)
        return locate_symbol(resolver, mapping, symbol);
    struct function function = function_in(resolver, mapping, symbol ? symbol->name : name);
    return info ? locate_in_debug_info(resolver, function, info, site.address)
                : plain_chain(resolver, &function, 0);
}

static chain_id locate_once(struct resolver *resolver, const struct mapping *mapping,
                            uint64_t address)
{
    uint64_t offset = mapping_offset_in_binary(mapping, address);
    chain_id chain = flat_table_get(&mapping->binary->chains, offset);
    if (!chain) {
        chain = locate_in_binary(resolver, mapping, address);
        flat_table_put(&mapping->binary->chains, offset, chain);
    }
    return chain;
}

static struct span name_at(const struct resolver *resolver, chain_id chain)
{
    location_id innermost = resolver->chains.items[chain].location;
    const char *name = profile_function_at(resolver->context.profile, innermost)->name;
    return span_of(name ? name : "");
}

/* A call chain also holds addresses that follow no call: a trampoline that a signal handler or a
 * coroutine returns into, and an interrupted kernel function's first byte. Before them lies only
 * padding. */
static chain_id locate_return(struct resolver *resolver, const struct mapping *mapping,
                              uint64_t address)
{
    static const char *const padding[] = {"__pfx_", "__cfi_", NULL};
    static const char *const trampolines[] = {"__restore",          "__kernel_rt_sigreturn",
                                              "__kernel_sigreturn", "__start_context",
                                              "__startcontext",     NULL};
    chain_id call = locate_once(resolver, mapping, address - 1);
    struct span name = name_at(resolver, call);
    if (name.size && !span_starts_any(name, padding))
        return call;
    chain_id exact = locate_once(resolver, mapping, address);
    return name.size || span_starts_any(name_at(resolver, exact), trampolines) ? exact : call;
}

const struct mapping *resolver_kernel_beyond_mapping(struct resolver *resolver, uint64_t address)
{
    const struct mapping *image = &resolver->kernel.image;
    if (!image->binary || address < image->start)
        return NULL;
    return name_at(resolver, locate_once(resolver, image, address)).size ? image : NULL;
}

/* A frame-pointer walk that goes astray gives many of these, and stack.c cannot cache them. */
static chain_id locate_unmapped(struct resolver *resolver, uint64_t offset)
{
    chain_id chain = flat_table_get(&resolver->unmapped, offset);
    if (!chain) {
        chain = plain_chain(resolver, &(struct function){0}, offset);
        flat_table_put(&resolver->unmapped, offset, chain);
    }
    return chain;
}

chain_id resolver_locate(struct resolver *resolver, const struct mapping *mapping, uint64_t address,
                         enum address_role role)
{
    struct profile *profile = resolver->context.profile;
    bool keeps_offsets = resolver->context.collector->options->keep_offsets;
    if (!mapping && !resolver->input_has_mappings)
        return plain_chain(resolver, &(struct function){.kind = FRAME_ADDRESS}, address);
    if (!mapping)
        return locate_unmapped(resolver, keeps_offsets ? address : 0);
    chain_id id =
        (role == ADDRESS_RETURN ? locate_return : locate_once)(resolver, mapping, address);
    struct inline_chain chain = resolver->chains.items[id];
    struct location location = *profile_location_at(profile, chain.location);
    if (location.function->name || !keeps_offsets)
        return id;
    location.offset = mapping_offset_in_binary(mapping, address);
    return intern_chain(resolver, profile_location(profile, &location), chain.caller);
}

/* simpleperf embeds a runtime's perf-PID.map, and gives its code no mapping. */
static struct function embedded_compiled_function(struct resolver *resolver, int32_t pid,
                                                  uint64_t address)
{
    struct profile *profile = resolver->context.profile;
    const char *path = profile_format(profile, "perf-%d.map", pid);
    const struct embedded_file *map =
        registry_find(&resolver->binaries.embedded, &path, sizeof path);
    struct module *module = map ? module_for_path(profile, span_of(path), NULL) : NULL;
    return (struct function){
        .name = embedded_name(map, module, address), .module = module, .kind = FRAME_JIT};
}

chain_id resolver_locate_compiled(struct resolver *resolver, const struct mapping *mapping,
                                  struct jit_code *code, uint64_t address)
{
    struct function function = {.kind = FRAME_JIT};
    if (resolver->binaries.embedded.count)
        function = embedded_compiled_function(resolver, code->pid, address);
    if (!function.name && mapping) {
        binaries_identify(&resolver->binaries, mapping->binary);
        struct span name =
            jit_code_name(code, &resolver->context, mapping->binary->module, address);
        function.name = name.size ? profile_text(resolver->context.profile, name) : NULL;
        function.module = code->module;
    }
    return function.name ? plain_chain(resolver, &function, 0) : 0;
}
