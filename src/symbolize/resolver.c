#include "src/symbolize/resolver.h"

#include <stdlib.h>

#include "src/symbolize/locate.h"

struct listed_build_id {
    const char *path; /* The key. */
    struct build_id id;
};

void resolver_init(struct resolver *resolver, const struct symbol_context *context)
{
    *resolver = (struct resolver){.context = *context, .input_has_mappings = true};
    ARRAY_PUSH(resolver->locations, (struct location){0});
}

void resolver_free(struct resolver *resolver)
{
    for (size_t i = 0; i < resolver->binaries.count; i++)
        flat_table_free(&((struct binary *)resolver->binaries.items[i])->locations);
    for (size_t i = 0; i < resolver->embedded.count; i++)
        symbol_table_free(&((struct embedded_file *)resolver->embedded.items[i])->symbols);
    registry_free(&resolver->binaries);
    registry_free(&resolver->build_ids);
    registry_free(&resolver->embedded);
    kernel_free(&resolver->kernel);
    free(resolver->locations.items);
    flat_table_free(&resolver->plain_locations);
}

struct binary *resolver_binary(struct resolver *resolver, const struct record *record)
{
    const struct mmap_record *mmap = &record->mmap;
    struct binary key = {
        .path = profile_text(resolver->context.profile, mmap->path),
        .identity = mmap->identity,
        .mapped_id = mmap->build_id,
        .kind = binary_kind_of(mmap, record->pid),
    };
    struct binary *binary = registry_intern(
        &resolver->binaries, &key, offsetof(struct binary, kind) + sizeof key.kind, sizeof key);
    if (binary->kind == BINARY_KERNEL)
        resolver->kernel.image =
            (struct mapping){mmap->start, mmap->start + mmap->size, mmap->offset, binary, true};
    return binary;
}

void resolver_set_build_id(struct resolver *resolver, struct span path, enum cpu_mode mode,
                           const struct build_id *id)
{
    /* The image's id may be listed under the path of a vmlinux. */
    struct mmap_record as_mapped = {.path = path, .mode = mode};
    if (binary_kind_of(&as_mapped, -1) == BINARY_KERNEL)
        path = span_of(KERNEL_PATH);
    const char *key = profile_text(resolver->context.profile, path);
    struct listed_build_id *listed =
        registry_intern(&resolver->build_ids, &key, sizeof key, sizeof *listed);
    listed->id = *id;
}

struct embedded_file *resolver_embed(struct resolver *resolver, struct span path)
{
    const char *key = profile_text(resolver->context.profile, path);
    return registry_intern(&resolver->embedded, &key, sizeof key, sizeof(struct embedded_file));
}

/* Joins a binary with what the recording says about its path. */
static void identify(struct resolver *resolver, struct binary *binary)
{
    if (!binary || binary->module)
        return;
    struct profile *profile = resolver->context.profile;
    const char *path = binary->path;
    if (binary->kind == BINARY_KERNEL)
        path = profile_text(profile, span_of(KERNEL_PATH));
    else if (binary->kind == BINARY_KERNEL_CODE)
        path = profile_text(profile,
                            span_of(span_starts(span_of(path), "bpf_") ? "[bpf programs]"
                                                                       : "[kernel trampolines]"));
    const struct listed_build_id *listed = registry_find(&resolver->build_ids, &path, sizeof path);
    binary->build_id = listed && !binary->mapped_id.size ? listed->id : binary->mapped_id;
    binary->embedded = registry_find(&resolver->embedded, &path, sizeof path);
    binary->module =
        binary_module(profile, span_of(path), build_id_text(&binary->build_id, profile));
}

static uint64_t embedded_address(const struct mapping *mapping, uint64_t address)
{
    const struct embedded_file *file = mapping->binary->embedded;
    uint64_t into_mapping = address - mapping->start;
    if (mapping->binary->kind == BINARY_ANDROID_JIT)
        return address;
    switch (file->type) {
    case EMBEDDED_KERNEL_MODULE:
    case EMBEDDED_ELF:
        if (file->first_offset == NO_OFFSET)
            return into_mapping + file->first_address;
        return into_mapping + mapping->offset - file->first_offset + file->first_address;
    case EMBEDDED_DEX:
        return into_mapping + mapping->offset;
    default:
        return address;
    }
}

static const char *find_embedded(const struct embedded_file *file, struct module *module,
                                 uint64_t address)
{
    const struct symbol *symbol = file ? symbol_table_find(&file->symbols, address) : NULL;
    if (symbol)
        module->symbols = "the recording";
    return symbol ? symbol->name : NULL;
}

static const char *name_in_file(struct resolver *resolver, struct binary *binary, uint64_t offset)
{
    if (!binary->searched) {
        binary->searched = true;
        binary->image = locate_binary(&resolver->context, binary);
        if (binary->image)
            binary->module->symbols = binary->image->path;
    }
    uint64_t address;
    if (!binary->image || !elf_file_address(&binary->image->file, offset, &address))
        return NULL;
    const struct symbol *symbol = symbol_table_find(image_symbols(binary->image), address);
    return symbol ? symbol->name : NULL;
}

static const char *name_in_kernel(struct resolver *resolver, const struct mapping *mapping,
                                  uint64_t address)
{
    struct binary *image = resolver->kernel.image.binary;
    identify(resolver, image);
    /* simpleperf files a module's symbols under the kernel when it took them from kallsyms. */
    const char *name =
        image ? find_embedded(image->embedded, mapping->binary->module, address) : NULL;
    return name ? name : kernel_name(&resolver->kernel, &resolver->context, mapping, address);
}

static const char *find_name(struct resolver *resolver, const struct mapping *mapping,
                             uint64_t address)
{
    struct binary *binary = mapping->binary;
    const char *name = NULL;
    if (binary->embedded)
        name = find_embedded(binary->embedded, binary->module, embedded_address(mapping, address));
    if (name)
        return name;
    switch (binary->kind) {
    case BINARY_FILE:
        return name_in_file(resolver, binary, address - mapping->start + mapping->offset);
    case BINARY_KERNEL:
    case BINARY_KERNEL_MODULE:
        return name_in_kernel(resolver, mapping, address);
    case BINARY_KERNEL_CODE:
        return binary->path[0] ? binary->path : NULL;
    default:
        return NULL;
    }
}

static enum frame_kind frame_kind_in(const struct mapping *mapping)
{
    const struct binary *binary = mapping->binary;
    if (mapping->kernel || binary->kind == BINARY_KERNEL)
        return FRAME_KERNEL;
    if (binary->kind == BINARY_ANDROID_JIT || binary->kind == BINARY_ANONYMOUS)
        return FRAME_JIT;
    return binary->embedded && binary->embedded->type == EMBEDDED_DEX ? FRAME_INTERPRETED
                                                                      : FRAME_NATIVE;
}

/* A number for an address that is the same in every process: the offset in the file if there is
 * a file, else the address itself. */
static uint64_t offset_in_binary(const struct mapping *mapping, uint64_t address)
{
    enum binary_kind kind = mapping->binary->kind;
    if (kind == BINARY_FILE)
        return address - mapping->start + mapping->offset;
    return kind == BINARY_SPECIAL || kind == BINARY_KERNEL_MODULE ? address - mapping->start
                                                                  : address;
}

static location_id plain_location(struct resolver *resolver, const struct frame *frame)
{
    frame_id id = profile_frame(resolver->context.profile, frame);
    location_id location = flat_table_get(&resolver->plain_locations, id);
    if (!location) {
        location = (location_id)resolver->locations.count;
        ARRAY_PUSH(resolver->locations, (struct location){id, 0});
        flat_table_put(&resolver->plain_locations, id, location);
    }
    return location;
}

static location_id locate_in_binary(struct resolver *resolver, const struct mapping *mapping,
                                    uint64_t address)
{
    struct binary *binary = mapping->binary;
    uint64_t offset = offset_in_binary(mapping, address);
    location_id location = flat_table_get(&binary->locations, offset);
    if (location)
        return location;
    identify(resolver, binary);
    const char *name = find_name(resolver, mapping, address);
    struct frame frame = {
        .name = name ? profile_text(resolver->context.profile, span_of(name)) : NULL,
        .module = binary->module,
        .kind = (uint16_t)frame_kind_in(mapping),
    };
    location = plain_location(resolver, &frame);
    flat_table_put(&binary->locations, offset, location);
    return location;
}

/* Code that a runtime listed in perf-PID.map, which has no mapping of its own. */
static location_id locate_in_symbol_map(struct resolver *resolver, int32_t pid, uint64_t address)
{
    if (!resolver->embedded.count)
        return 0;
    struct profile *profile = resolver->context.profile;
    const char *path = profile_format(profile, "perf-%d.map", pid);
    const struct embedded_file *map = registry_find(&resolver->embedded, &path, sizeof path);
    if (!map)
        return 0;
    struct module *module = binary_module(profile, span_of(path), NULL);
    struct frame frame = {
        .name = find_embedded(map, module, address), .module = module, .kind = FRAME_JIT};
    return frame.name ? plain_location(resolver, &frame) : 0;
}

location_id resolver_locate(struct resolver *resolver, const struct mapping *mapping, int32_t pid,
                            uint64_t address, bool is_return)
{
    bool keep_offset = resolver->context.collector->options->keep_offsets;
    location_id location = 0;
    if (!mapping || mapping->binary->kind == BINARY_ANONYMOUS)
        location = locate_in_symbol_map(resolver, pid, address - is_return);
    if (location)
        return location;
    if (!mapping) {
        bool bare = !resolver->input_has_mappings;
        return plain_location(resolver,
                              &(struct frame){.offset = bare || keep_offset ? address : 0,
                                              .kind = bare ? FRAME_ADDRESS : FRAME_NATIVE});
    }

    location = locate_in_binary(resolver, mapping, address - is_return);
    struct frame frame =
        *profile_frame_at(resolver->context.profile, resolver->locations.items[location].frame);
    if (frame.name || !keep_offset)
        return location;
    frame.offset = offset_in_binary(mapping, address);
    return plain_location(resolver, &frame);
}

void resolver_list_modules(struct resolver *resolver)
{
    struct profile *profile = resolver->context.profile;
    for (size_t i = 0; i < resolver->binaries.count; i++)
        identify(resolver, resolver->binaries.items[i]);
    for (size_t i = 0; i < resolver->build_ids.count; i++) {
        const struct listed_build_id *listed = resolver->build_ids.items[i];
        binary_module(profile, span_of(listed->path), build_id_text(&listed->id, profile));
    }
}
