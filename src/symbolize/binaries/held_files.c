#include "src/symbolize/binaries/held_files.h"

#include "aggregate/base/mapped_file.h"

struct path_entry {
    const char *path; /* The key. */
    const struct held_file *latest;
};

void held_files_add(struct held_files *files, struct profile *profile, const struct record *record)
{
    const char *path = profile_text(profile, record->held.path);
    struct path_entry *entry = registry_intern(&files->by_path, &path, sizeof path, sizeof *entry);
    struct held_file *file = arena_alloc(&files->arena, sizeof *file);
    *file =
        (struct held_file){path, record->held.fd, record->held.status, record->time, entry->latest};
    entry->latest = file;
}

void held_files_free(struct held_files *files)
{
    registry_free(&files->by_path);
    arena_free(&files->arena);
}

/* The CPUs' buffers are read in turn, so a mapping can be a little older than the first that was
 * seen of its file. It then gets the oldest version. */
const struct held_file *held_files_find(const struct held_files *files, const char *path,
                                        uint64_t inode, uint64_t time)
{
    const struct path_entry *entry = registry_find(&files->by_path, &path, sizeof path);
    const struct held_file *found = NULL;
    for (const struct held_file *file = entry ? entry->latest : NULL;
         file && !(found && found->time <= time); file = file->earlier)
        if (!inode || file->status.st_ino == inode)
            found = file;
    return found;
}

const char *held_file_path(const struct held_file *file, struct profile *profile)
{
    struct stat now;
    if (stat(file->path, &now) == 0 && now.st_dev == file->status.st_dev &&
        now.st_ino == file->status.st_ino)
        return file->path;
    return profile_format(profile, "/proc/self/fd/%d", file->fd);
}

bool held_file_has_changed(const struct held_file *file)
{
    struct stat now;
    return fstat(file->fd, &now) != 0 || !file_contents_agree(&now, &file->status);
}
