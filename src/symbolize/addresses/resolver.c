#include "src/symbolize/addresses/resolver.h"

#include <stdlib.h>

#include "src/symbolize/addresses/source_frames.h"
#include "src/symbolize/binaries/findings.h"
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
    free(resolver->go_frames.items);
    flat_table_free(&resolver->chain_ids);
    flat_table_free(&resolver->unmapped);
    flat_table_free(&resolver->compiled);
    registry_free(&resolver->source_places);
}

static struct image *image_of(struct resolver *resolver, struct binary *binary)
{
    if (!binary->searched) {
        binary->searched = true;
        binary->image = locate_binary(&resolver->context, binary);
        binary->debug = binary->image ? binary->image->debug : NULL;
    }
    if (binary->image)
        binary->image->debug = binary->debug;
    return binary->image;
}

static bool link_address(const struct elf_file *file, const struct mapping *mapping,
                         uint64_t address, uint64_t *linked)
{
    *linked = mapping_offset_in_binary(mapping, address);
    if (mapping->binary->kind == BINARY_KERNEL_MODULE)
        return file->header.e_type == ET_REL;
    if (mapping->binary->placement == PLACED_AS_LINKED)
        return true;
    if (file->has_code && mapping->binary->placement == PLACED_BY_OFFSET)
        return elf_file_address(file, *linked, linked);
    bool known = mapping->binary->placement == PLACED_AT_CODE
                     ? elf_file_only_code_start(file, mapping->start, linked)
                     : elf_file_mapping_start(file, mapping->end - mapping->start, linked);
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
        !link_address(&site.image->file, mapping, address, &site.address)) {
        context_refuse(&resolver->context, binary->module, site.image->path,
                       "its segments do not tell where in it some sampled addresses lie");
        site.image = NULL;
    }
    return site;
}

bool resolver_known_site(const struct mapping *mapping, uint64_t address, struct code_site *site)
{
    const struct binary *binary = mapping->binary;
    if (!binary->image)
        return binary->searched;
    if (!link_address(&binary->image->file, mapping, address, &site->address))
        return false;
    site->image = binary->image;
    site->image->debug = binary->debug;
    return true;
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

chain_id resolver_chain(struct resolver *resolver, location_id location, chain_id caller)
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

static chain_id plain_chain(struct resolver *resolver, const struct function *function,
                            uint64_t offset)
{
    return resolver_chain(resolver,
                          profile_plain_location(resolver->context.profile, function, offset), 0);
}

static struct function function_in(const struct mapping *mapping, const char *name)
{
    return (struct function){
        .name = name, .module = mapping->binary->module, .kind = (uint16_t)frame_kind_in(mapping)};
}

/* Texts from binaries belong to the process, so the profile gets copies. */
static chain_id locate_name(struct resolver *resolver, const struct mapping *mapping,
                            const char *name)
{
    struct function function =
        function_in(mapping, profile_copy_text(resolver->context.profile, name));
    return plain_chain(resolver, &function, 0);
}

/* With no debug information all of a symbol is one location, so its name is interned only once. */
static chain_id locate_symbol(struct resolver *resolver, const struct mapping *mapping,
                              const struct symbol *symbol)
{
    chain_id chain = flat_table_get(&mapping->binary->symbol_chains, symbol->start);
    if (!chain) {
        chain = locate_name(resolver, mapping, symbol->name);
        flat_table_put(&mapping->binary->symbol_chains, symbol->start, chain);
    }
    return chain;
}

static const char *name_at(const struct resolver *resolver, chain_id chain)
{
    location_id innermost = resolver->chains.items[chain].location;
    const char *name = profile_function_at(resolver->context.profile, innermost)->name;
    return name ? name : "";
}

static bool is_named(const struct resolver *resolver, chain_id chain)
{
    return name_at(resolver, chain)[0] != '\0';
}

/* `name` is the one that is listed for the address, or NULL. */
static chain_id locate_in_image(struct resolver *resolver, const struct mapping *mapping,
                                struct code_site site, const char *name)
{
    const struct symbol *symbol =
        name ? NULL : symbol_table_find(image_symbols(site.image), site.address);
    struct function function = function_in(mapping, symbol ? symbol->name : name);
    chain_id chain = source_frames_at(resolver, &function, site);
    if (chain)
        return chain;
    findings_no_source(&resolver->context, mapping->binary, site.image, site.address);
    return symbol ? locate_symbol(resolver, mapping, symbol) : locate_name(resolver, mapping, name);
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
    if (!site.image)
        return locate_name(resolver, mapping, name);
    chain_id chain = locate_in_image(resolver, mapping, site, name);
    if (!is_named(resolver, chain))
        findings_no_name(&resolver->context, binary, site.image);
    else if (!name)
        findings_name(&resolver->context, binary, site.image);
    return chain;
}

static chain_id locate_once(struct resolver *resolver, const struct mapping *mapping,
                            uint64_t address)
{
    uint64_t offset = mapping_offset_in_binary(mapping, address);
    chain_id chain = flat_table_get(&mapping->binary->chains, offset);
    if (!chain) {
        pthread_mutex_lock(resolver->context.cache_lock);
        chain = locate_in_binary(resolver, mapping, address);
        pthread_mutex_unlock(resolver->context.cache_lock);
        flat_table_put(&mapping->binary->chains, offset, chain);
    }
    return chain;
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
    struct span name = span_of(name_at(resolver, call));
    if (name.size && !span_starts_any(name, padding))
        return call;
    chain_id exact = locate_once(resolver, mapping, address);
    return name.size || span_starts_any(span_of(name_at(resolver, exact)), trampolines) ? exact
                                                                                        : call;
}

const struct mapping *resolver_kernel_beyond_mapping(struct resolver *resolver, uint64_t address)
{
    const struct mapping *image = &resolver->kernel.image;
    if (!image->binary || address < image->start)
        return NULL;
    return is_named(resolver, locate_once(resolver, image, address)) ? image : NULL;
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
    if (!keeps_offsets)
        return id;
    struct inline_chain chain = resolver->chains.items[id];
    struct location location = *profile_location_at(profile, chain.location);
    if (location.function->name)
        return id;
    location.offset = mapping_offset_in_binary(mapping, address);
    return resolver_chain(resolver, profile_location(profile, &location), chain.caller);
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
    if (function.name)
        return plain_chain(resolver, &function, 0);
    if (!mapping)
        return 0;
    binaries_identify(&resolver->binaries, mapping->binary);
    struct module *module = NULL;
    struct span name = jit_code_name(code, &resolver->context, mapping, address, &module);
    chain_id chain = name.size ? flat_table_get(&resolver->compiled, (uintptr_t)name.at) : 0;
    if (name.size && !chain) {
        function.name = profile_text(resolver->context.profile, name);
        function.module = module;
        chain = plain_chain(resolver, &function, 0);
        flat_table_put(&resolver->compiled, (uintptr_t)name.at, chain);
    }
    return chain;
}
