#include "src/symbolize/locate.h"

#include "aggregate/base/buffer.h"

struct search {
    const struct symbol_context *context;
    const struct binary *binary;
    struct image *found;
    const struct image *doubted; /* The first file that was there but could not be trusted. */
    const char *doubt;
};

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* Why a file with no build id to check may not be the recorded one, or NULL. */
static const char *doubt_identity(const struct search *search, const struct mapped_file *file)
{
    const struct file_identity *recorded = &search->binary->identity;
    enum origin origin = context_origin(search->context);
    bool generations_known = recorded->generation && file->generation;
    bool same_inode = recorded->inode == file->status.st_ino &&
                      (!generations_known || recorded->generation == file->generation);
    /* Overlay and btrfs mounts show a device other than the one that the kernel records. */
    bool same_device = recorded->device == file->status.st_dev && origin != ORIGIN_ELSEWHERE;
    if (origin != ORIGIN_HERE && !(same_inode && (generations_known || same_device)))
        return "no build id was recorded, and nothing shows that this is the recorded file "
               "(--symfs / says that it is)";
    if ((recorded->inode && !same_inode) ||
        is_later(file->status.st_mtim, search->context->written))
        return "no build id was recorded, and the file has changed since the recording";
    return NULL;
}

static const char *doubt_image(const struct search *search, const struct image *image, bool chosen)
{
    struct profile *profile = search->context->profile;
    const struct build_id *wanted = &search->binary->build_id, *has = &image->file.build_id;
    if (!wanted->size)
        return chosen ? NULL : doubt_identity(search, &image->file.file);
    if (build_id_equal(wanted, has))
        return NULL;
    return profile_format(profile, "its build id is %s, but the recorded one is %s",
                          has->size ? build_id_text(has, profile) : "missing",
                          build_id_text(wanted, profile));
}

/* `chosen` says that the user pointed to this place. */
static void try_path(struct search *search, const char *path, bool chosen)
{
    if (search->found)
        return;
    struct image *image = images_open(search->context->images, path);
    const char *verdict = image->problem ? image->problem : doubt_image(search, image, chosen);
    if (!verdict) {
        search->found = image;
        return;
    }
    context_refuse(search->context, search->binary->module, path, verdict);
    if (!image->problem && !search->doubted) {
        search->doubted = image;
        search->doubt = verdict;
    }
}

/* Tries a recorded path below a directory, which ".." cannot leave. */
static void try_below(struct search *search, const char *directory, struct span path)
{
    struct buffer full = {0};
    struct span top = span_of(directory);
    span_take_suffix(&top, "/");
    buffer_add_span(&full, top);
    while (path.size) {
        struct span part = span_split(&path, '/'), parent, last;
        if (span_is(part, "..")) {
            if (full.size > top.size && span_split_last(buffer_span(&full), "/", &parent, &last))
                full.size = parent.size;
        } else if (part.size && !span_is(part, ".")) {
            buffer_add_char(&full, '/');
            buffer_add_span(&full, part);
        }
    }
    try_path(search, buffer_text(&full), true);
    buffer_free(&full);
}

struct image *locate_binary(const struct symbol_context *context, const struct binary *binary)
{
    const struct symbol_options *options = context->options;
    struct search search = {.context = context, .binary = binary};
    struct span path = span_of(binary->path);
    /* Whatever has the path of a deleted file now is another file, unless its build id agrees. */
    if (span_take_suffix(&path, " (deleted)") && !binary->build_id.size)
        return NULL;

    if (options->symfs)
        try_below(&search, options->symfs, path);
    for (size_t i = 0; i < options->symbol_dirs.count; i++) {
        try_below(&search, options->symbol_dirs.items[i], path);
        try_below(&search, options->symbol_dirs.items[i], span_basename(path));
    }
    if (!options->symfs && span_starts(path, "/"))
        try_path(&search, profile_text(context->profile, path), false);

    if (!search.found && search.doubted)
        profile_add_note(
            context->profile,
            (struct note){
                .subject = search.doubted->path,
                .text = profile_format(context->profile, "not used for names: %s", search.doubt),
                .is_warning = context_origin(context) != ORIGIN_ELSEWHERE,
            });
    return search.found;
}
