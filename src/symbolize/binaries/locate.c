#include "src/symbolize/binaries/locate.h"

#include <stdlib.h>

#include "aggregate/base/cursor.h"
#include "src/symbolize/binaries/debuginfod.h"

struct search {
    const struct symbol_context *context;
    const struct binary *binary;
    const struct image *refused; /* The first file that was there but could not be used. */
    const char *reason;
};

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* Each check returns why a file may not be used, or NULL if it may. This one is for recordings
 * with no build id. */
static const char *check_identity(const struct search *search, const struct mapped_file *file)
{
    const struct file_identity *recorded = &search->binary->identity;
    enum origin origin = context_origin(search->context);
    bool generations_known = recorded->generation && file->generation;
    bool same_inode = recorded->inode && recorded->inode == file->status.st_ino &&
                      (!generations_known || recorded->generation == file->generation);
    /* Overlay and btrfs mounts show a device other than the one that the kernel records. */
    bool same_device = recorded->device == file->status.st_dev && origin != ORIGIN_ELSEWHERE;
    if (origin != ORIGIN_HERE && !(same_inode && (generations_known || same_device)))
        return "no build id was recorded, and nothing shows that this is the recorded file "
               "(--symfs / says that it is)";
    /* A copy can bring an old mtime along, so ctime is the safer sign; but perf's cache makes hard
     * links, which change that too. */
    struct timespec changed =
        file->status.st_nlink > 1 ? file->status.st_mtim : file->status.st_ctim;
    if ((recorded->inode && !same_inode) || is_later(changed, search->context->written))
        return "no build id was recorded, and the file has changed since the recording";
    return NULL;
}

static const char *check_build_id(struct profile *profile, const struct image *image,
                                  const struct build_id *wanted)
{
    const struct build_id *has = &image->file.build_id;
    if (build_id_equal(wanted, has))
        return NULL;
    return profile_format(profile, "its build id is %s, but the recorded one is %s",
                          has->size ? build_id_text(has, profile) : "missing",
                          build_id_text(wanted, profile));
}

static const char *check_image(const struct search *search, const struct image *image, bool chosen)
{
    if (image->problem)
        return image->problem;
    if (search->binary->build_id.size)
        return check_build_id(search->context->profile, image, &search->binary->build_id);
    return chosen ? NULL : check_identity(search, &image->file.file);
}

static void refuse(struct search *search, const struct image *image, struct candidate candidate,
                   const char *verdict)
{
    if (!(image->absent && candidate.guess))
        context_refuse(search->context, search->binary->module, candidate.path, verdict);
    if (!image->absent && !search->refused) {
        search->refused = image;
        search->reason = verdict;
    }
}

/* Prefers a file with code, which unwinding needs, to one with only debug information. */
static struct image *find_trusted(struct search *search, const struct candidates *candidates)
{
    struct image *found = NULL;
    for (size_t i = 0; i < candidates->count && !(found && found->file.has_code); i++) {
        struct image *image = images_open(search->context->images, candidates->items[i].path);
        const char *verdict = check_image(search, image, candidates->items[i].chosen);
        if (verdict)
            refuse(search, image, candidates->items[i], verdict);
        else if (!found || image->file.has_code)
            found = image;
    }
    return found;
}

/* .gnu_debuglink holds a file's name, padding to four bytes, and that file's CRC. */
static struct span read_debug_link(const struct image *image, uint32_t *crc)
{
    struct elf_section section;
    if (!elf_file_find_section(&image->file, ".gnu_debuglink", &section))
        return (struct span){0};
    struct cursor link = cursor_over(elf_file_section_bytes(&image->file, &section),
                                     elf_file_is_swapped(&image->file));
    struct span name = cursor_text(&link);
    cursor_skip(&link, 3 - name.size % 4);
    *crc = cursor_u32(&link);
    return name;
}

static const char *check_debug_file(struct profile *profile, const struct image *image,
                                    struct image *debug, uint32_t crc)
{
    if (debug->problem)
        return debug->problem;
    if (image->file.build_id.size)
        return check_build_id(profile, debug, &image->file.build_id);
    return image_checksum(debug) == crc ? NULL : "its checksum is not the one in .gnu_debuglink";
}

/* `copies` are the candidates for the binary itself, since one of them may be unstripped. */
static struct image *find_debug_file(struct search *search, struct image *image,
                                     const struct candidates *copies)
{
    const struct symbol_context *context = search->context;
    struct candidates candidates = {0};
    struct image *found = NULL;
    uint32_t crc = 0;
    struct span link = read_debug_link(image, &crc);
    for (size_t i = 0; image->file.build_id.size && i < copies->count; i++)
        ARRAY_PUSH(candidates, (struct candidate){copies->items[i].path, false, true});
    candidates_of_debug_file(context, &image->file.build_id, &candidates);
    if (link.size)
        candidates_of_debug_link(context, image, span_of(search->binary->path), link, &candidates);

    for (size_t i = 0; i < candidates.count && !(found && image_has_dwarf(found)); i++) {
        struct image *debug = images_open(context->images, candidates.items[i].path);
        const char *verdict =
            debug == image ? NULL : check_debug_file(context->profile, image, debug, crc);
        if (verdict)
            refuse(search, debug, candidates.items[i], verdict);
        else if (debug != image &&
                 (image_has_dwarf(debug) || (image_has_symtab(debug) && !image_has_symtab(image))))
            found = debug;
    }
    free(candidates.items);
    return found;
}

/* The file with this build id from a debuginfod server, or NULL. */
static struct image *download(struct search *search, const struct build_id *id,
                              enum debuginfod_file kind)
{
    const struct symbol_context *context = search->context;
    /* There is one of these for each function that a runtime compiled, and no server has them. */
    if (path_is_injected_code(span_of(search->binary->path)))
        return NULL;
    const char *path = debuginfod_fetch(context, search->binary->module, id, kind);
    if (!path)
        return NULL;
    struct image *image = images_open(context->images, path);
    const char *verdict =
        image->problem ? image->problem : check_build_id(context->profile, image, id);
    if (verdict)
        refuse(search, image, (struct candidate){.path = path}, verdict);
    return verdict ? NULL : image;
}

/* A distribution's debug files leave what they have in common to one more, which .gnu_debugaltlink
 * gives by a name and a build id. */
static struct image *download_debug_file(struct search *search, const struct build_id *id)
{
    struct image *debug = download(search, id, DEBUGINFOD_DEBUG_FILE);
    struct elf_section section;
    if (!debug || search->context->collector->options->skip_debug_info ||
        !elf_file_find_section(&debug->file, ".gnu_debugaltlink", &section))
        return debug;
    struct span link = elf_file_section_bytes(&debug->file, &section);
    span_split(&link, '\0');
    struct build_id shared_id = build_id_from_bytes(link);
    const struct image *shared = download(search, &shared_id, DEBUGINFOD_DEBUG_FILE);
    debug->shared_path = shared ? shared->path : NULL;
    return debug;
}

/* Unwinding needs the code, which a debug file lacks. */
static struct image *download_binary(struct search *search)
{
    const struct binary *binary = search->binary;
    struct image *image = binary->kind == BINARY_FILE
                              ? download(search, &binary->build_id, DEBUGINFOD_EXECUTABLE)
                              : NULL;
    return image ? image : download_debug_file(search, &binary->build_id);
}

static struct image *best_debug_file(struct search *search, struct image *image,
                                     const struct candidates *copies)
{
    struct image *local = find_debug_file(search, image, copies);
    bool is_enough = search->context->collector->options->skip_debug_info
                         ? local || image_has_symtab(image)
                         : local && image_has_dwarf(local);
    struct image *remote = is_enough ? NULL : download_debug_file(search, &image->file.build_id);
    return remote && remote != image && (image_has_dwarf(remote) || image_has_symtab(remote))
               ? remote
               : local;
}

struct image *locate_among(const struct symbol_context *context, const struct binary *binary,
                           const struct candidates *candidates)
{
    struct search search = {.context = context, .binary = binary};
    struct image *image = find_trusted(&search, candidates);
    if (!image)
        image = download_binary(&search);
    if (image && !image_has_dwarf(image)) {
        image->debug = best_debug_file(&search, image, candidates);
    } else if (!image && search.refused) {
        const char *text =
            profile_format(context->profile, "not used for names: %s", search.reason);
        notes_add(&context->profile->notes, (struct note){search.refused->path, text, NULL, true});
    }
    return image;
}

/* The vdso has no file, but this process has the running kernel's for 64-bit programs. */
static void add_running_vdso(const struct symbol_context *context, const struct binary *binary,
                             struct candidates *candidates)
{
    struct image *running = images_open(context->images, RUNNING_VDSO);
    if (binary->build_id.size ? build_id_equal(&binary->build_id, &running->file.build_id)
                              : context_origin(context) == ORIGIN_HERE && !binary->is_32_bit)
        ARRAY_PUSH(
            *candidates,
            (struct candidate){profile_text(context->profile, span_of(running->path)), true, true});
}

/* Why the recorded file is gone for good, or NULL. */
static const char *check_replacement(const struct binary *binary)
{
    if (binary->replaced)
        return "it was replaced during the recording, so the earlier file has no names; perf "
               "record --buildid-mmap tells them apart";
    if (binary->held && held_file_has_changed(binary->held))
        return "it was overwritten during the recording, so its earlier contents have no names";
    return NULL;
}

struct image *locate_binary(const struct symbol_context *context, const struct binary *binary)
{
    struct span path = span_of(binary->path);
    const char *verdict = check_replacement(binary);
    if (verdict) {
        context_refuse(context, binary->module, binary->path, verdict);
        notes_add(&context->profile->notes, (struct note){binary->path, verdict, NULL, true});
        return NULL;
    }
    /* Whatever has the path of a deleted file now is another file, unless its build id agrees. */
    if (span_take_suffix(&path, " (deleted)") && !binary->build_id.size && !binary->held) {
        context_refuse(context, binary->module, binary->path,
                       "it was deleted, and no build id was recorded");
        return NULL;
    }
    struct candidates candidates = {0};
    if (binary->held)
        ARRAY_PUSH(candidates,
                   (struct candidate){held_file_path(binary->held, context->profile), true, false});
    if (binary->kind == BINARY_VDSO)
        add_running_vdso(context, binary, &candidates);
    candidates_of_file(context, path, &binary->build_id, &candidates);
    if (binary->kind == BINARY_KERNEL_MODULE)
        candidates_of_module(context, path, &binary->build_id, &candidates);
    candidates_of_debug_file(context, &binary->build_id, &candidates);
    struct image *image = locate_among(context, binary, &candidates);
    if (!image && !binary->module->attempts)
        context_refuse(context, binary->module, binary->path,
                       "that is no full path; --symbol-dir can say where the file is");
    free(candidates.items);
    return image;
}
