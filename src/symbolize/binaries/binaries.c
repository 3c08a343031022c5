#include "src/symbolize/binaries/binaries.h"

#include <stdlib.h>

#include "src/symbolize/android/apk.h"
#include "src/symbolize/binaries/candidates.h"

/* The last file that the recording maps at a path. An earlier one there was replaced. */
struct last_file {
    uint64_t path, device; /* The key; the first is the index of an interned text. */
    struct file_identity identity;
    uint64_t time;
};

void binaries_free(struct binaries *binaries)
{
    for (size_t i = 0; i < binaries->mapped.count; i++) {
        struct binary *binary = binaries->mapped.items[i];
        flat_table_free(&binary->chains);
        flat_table_free(&binary->rules);
        flat_table_free(&binary->symbol_chains);
    }
    for (size_t i = 0; i < binaries->embedded.count; i++)
        symbol_table_free(&((struct embedded_file *)binaries->embedded.items[i])->symbols);
    registry_free(&binaries->mapped);
    registry_free(&binaries->build_ids);
    registry_free(&binaries->last_files);
    registry_free(&binaries->embedded);
}

/* simpleperf does this on the device, where it can read the archive. We can if the user has it. */
static void look_inside_apk(const struct symbol_context *context, struct mmap_record *mmap)
{
    struct candidates candidates = {0};
    candidates_of_file(context, mmap->path, &(struct build_id){0}, &candidates);
    struct mapped_file archive = {0};
    struct error ignored;
    for (size_t i = 0; i < candidates.count && !archive.bytes.at; i++)
        if (candidates.items[i].chosen)
            mapped_file_open(&archive, candidates.items[i].path, &ignored);
    struct apk_entry entry;
    if (apk_find_by_offset(archive.bytes, mmap->offset, &entry) &&
        span_starts(entry.bytes, ELFMAG)) {
        mmap->offset -= (uint64_t)(entry.bytes.at - archive.bytes.at);
        mmap->path = span_of(profile_format(context->profile, "%.*s" APK_SEPARATOR "%.*s",
                                            (int)mmap->path.size, mmap->path.at,
                                            (int)entry.name.size, entry.name.at));
    }
    mapped_file_close(&archive);
    free(candidates.items);
}

struct binary *binaries_add(struct binaries *binaries, struct record *record)
{
    struct mmap_record *mmap = &record->mmap;
    if (mmap->executable && span_ends(mmap->path, ".apk"))
        look_inside_apk(binaries->context, mmap);
    struct binary key = {
        .path = profile_text(binaries->context->profile, mmap->path),
        .identity = mmap->identity,
        .mapped_id = mmap->build_id,
        .kind = binary_kind_of(mmap, record->pid),
    };
    /* perf inject --jit writes a generation of 1, whatever the file's is. */
    if (path_is_injected_code(mmap->path))
        key.identity.generation = 0;
    key.placement = (uint16_t)mmap->placement;
    if (key.identity.inode)
        key.held = held_files_find(binaries->context->held_files, key.path, key.identity.inode,
                                   record->time);
    key.is_32_bit = key.kind == BINARY_VDSO && mmap->start <= UINT32_MAX;
    return registry_intern(&binaries->mapped, &key, offsetof(struct binary, module), sizeof key);
}

void binaries_note_future_mmap(struct binaries *binaries, const struct record *record)
{
    const struct mmap_record *mmap = &record->mmap;
    if (!mmap->identity.inode)
        return;
    uint64_t key[] = {registry_index(profile_text(binaries->context->profile, mmap->path)),
                      mmap->identity.device};
    struct last_file *last = registry_intern(&binaries->last_files, key, sizeof key, sizeof *last);
    if (record->time >= last->time) {
        last->identity = mmap->identity;
        last->time = record->time;
    }
}

static const struct file_identity *last_file_at(const struct binaries *binaries, const char *path,
                                                uint64_t device)
{
    uint64_t key[] = {registry_index(path), device};
    const struct last_file *last = registry_find(&binaries->last_files, key, sizeof key);
    return last ? &last->identity : NULL;
}

static bool was_replaced(const struct binaries *binaries, const struct binary *binary)
{
    const struct file_identity *own = &binary->identity;
    const struct file_identity *last =
        own->inode ? last_file_at(binaries, binary->path, own->device) : NULL;
    return last && (last->inode != own->inode ||
                    (last->generation && own->generation && last->generation != own->generation));
}

/* An inode alone proves nothing, since a new file often gets that of the one that it replaces. */
static bool is_still_there(const struct binaries *binaries, const char *path,
                           struct file_identity mapped)
{
    const struct listed_build_id *listed = registry_find(&binaries->build_ids, &path, sizeof path);
    pthread_mutex_lock(binaries->context->cache_lock);
    const struct image *image = images_open(binaries->context->images, path);
    const struct elf_file *elf = &image->file;
    bool is_same = !image->problem && elf->file.status.st_ino == mapped.inode &&
                   elf->file.generation == mapped.generation &&
                   (!listed || build_id_equal(&listed->id, &elf->build_id));
    pthread_mutex_unlock(binaries->context->cache_lock);
    return is_same;
}

bool binaries_may_be_replaced(struct binaries *binaries, const struct record *record)
{
    struct file_identity mapped = record->mmap.identity;
    if (!mapped.inode)
        return false;
    const char *path = profile_text(binaries->context->profile, record->mmap.path);
    const struct file_identity *checked = last_file_at(binaries, path, mapped.device);
    if (checked)
        return checked->inode != mapped.inode || checked->generation != mapped.generation;
    binaries_note_future_mmap(binaries, record);
    return !is_still_there(binaries, path, mapped);
}

void binaries_set_build_id(struct binaries *binaries, const struct build_id_record *record)
{
    const struct build_id *id = &record->id;
    struct span path = record->path;
    /* The image's id may be listed under the path of a vmlinux. */
    struct mmap_record as_mapped = {.path = path, .mode = record->mode};
    if (binary_kind_of(&as_mapped, -1) == BINARY_KERNEL)
        path = span_of(KERNEL_PATH);
    const char *key = profile_text(binaries->context->profile, path);
    struct listed_build_id *listed =
        registry_intern(&binaries->build_ids, &key, sizeof key, sizeof *listed);
    listed->several |= listed->id.size && !build_id_equal(&listed->id, id);
    listed->id = *id;
}

void binaries_embed(struct binaries *binaries, const struct symbols_record *record)
{
    struct profile *profile = binaries->context->profile;
    const char *key = profile_text(profile, record->path);
    struct embedded_file *file =
        registry_intern(&binaries->embedded, &key, sizeof key, sizeof *file);
    file->type = record->type;
    file->first_address = record->first_address;
    file->first_offset = record->first_offset;
    file->symbols.count = 0;
    for (size_t i = 0; i < record->symbols.count; i++) {
        const struct embedded_symbol *symbol = &record->symbols.items[i];
        if (symbol->name.size)
            symbol_table_add_sized(&file->symbols, symbol->address, symbol->size,
                                   profile_text(profile, symbol->name));
    }
    symbol_table_finish(&file->symbols);
}

/* The path under which the recording lists a binary's build id and symbols. */
static const char *listed_path(const struct binary *binary)
{
    if (binary->kind == BINARY_KERNEL)
        return KERNEL_PATH;
    if (binary->kind == BINARY_KERNEL_CODE)
        return span_starts(span_of(binary->path), "bpf_") ? "[bpf programs]" : "[kernel code]";
    return binary->path;
}

/* A live recording lists no build ids, since its binaries themselves are at hand. */
static struct build_id live_build_id(const struct symbol_context *context,
                                     const struct binary *binary)
{
    if (binary->kind == BINARY_KERNEL)
        return running_kernel_build_id();
    if (!binary->held || held_file_has_changed(binary->held))
        return (struct build_id){0};
    return images_open(context->images, held_file_path(binary->held, context->profile))
        ->file.build_id;
}

void binaries_identify(struct binaries *binaries, struct binary *binary)
{
    if (!binary || binary->module)
        return;
    struct profile *profile = binaries->context->profile;
    const char *path = profile_text(profile, span_of(listed_path(binary)));
    const struct listed_build_id *listed = registry_find(&binaries->build_ids, &path, sizeof path);
    /* Two files with one path, as in two containers, leave no way to tell whose id is whose. */
    binary->replaced = was_replaced(binaries, binary);
    binary->build_id = listed && !listed->several && !binary->replaced && !binary->mapped_id.size
                           ? listed->id
                           : binary->mapped_id;
    if (binaries->context->live)
        binary->build_id = live_build_id(binaries->context, binary);
    binary->embedded = registry_find(&binaries->embedded, &path, sizeof path);
    binary->module =
        module_for_path(profile, span_of(path), build_id_text(&binary->build_id, profile));
}

void binaries_list_modules(struct binaries *binaries)
{
    struct profile *profile = binaries->context->profile;
    for (size_t i = 0; i < binaries->mapped.count; i++)
        binaries_identify(binaries, binaries->mapped.items[i]);
    for (size_t i = 0; i < binaries->build_ids.count; i++) {
        const struct listed_build_id *listed = binaries->build_ids.items[i];
        module_for_path(profile, span_of(listed->path), build_id_text(&listed->id, profile));
    }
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

const char *embedded_name(const struct embedded_file *file, struct module *module, uint64_t address)
{
    const struct symbol *symbol = file ? symbol_table_find(&file->symbols, address) : NULL;
    if (symbol && !module->symbols)
        module->symbols = SYMBOLS_OF_RECORDING;
    return symbol ? symbol->name : NULL;
}

const char *embedded_name_in(const struct mapping *mapping, uint64_t address)
{
    struct binary *binary = mapping->binary;
    return binary->embedded
               ? embedded_name(binary->embedded, binary->module, embedded_address(mapping, address))
               : NULL;
}
