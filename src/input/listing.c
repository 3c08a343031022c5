#include "src/input/listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *path_in(struct listing *listing, const char *directory, const char *name)
{
    return registry_format(&listing->paths, "%s%s%s", directory,
                           span_ends(span_of(directory), "/") ? "" : "/", name);
}

static mode_t file_type(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

static bool has_file(struct listing *listing, const char *directory, const char *name)
{
    return file_type(path_in(listing, directory, name)) == S_IFREG;
}

/* The file that a directory stands for, or NULL. A report's holds one profile in three forms. */
static const char *only_file_in(struct listing *listing, const char *directory)
{
    if (has_file(listing, directory, "data"))
        return path_in(listing, directory, "data");
    return has_file(listing, directory, "profile.pb.gz") &&
                   has_file(listing, directory, "report.json")
               ? path_in(listing, directory, "profile.pb.gz")
               : NULL;
}

/* The entry's path may be that of a directory that is one profile. */
static void add_entry(struct listing *listing, struct entry entry)
{
    bool is_stdin = strcmp(entry.path, "-") == 0;
    const char *only = is_stdin ? NULL : only_file_in(listing, entry.path);
    if (only) {
        entry.directory = entry.path;
        entry.path = only;
    }
    struct stat status;
    entry.is_regular = !is_stdin && stat(entry.path, &status) == 0 && S_ISREG(status.st_mode);
    entry.size = entry.is_regular ? (uint64_t)status.st_size : 0;
    ARRAY_PUSH(*listing, entry);
}

/* What `report` and `graph` write by default. Beside other profiles they are made from those, and
 * would count the samples twice. */
static bool is_result(struct listing *listing, const char *directory, const char *name)
{
    if (strcmp(name, "profile.pb.gz") == 0)
        return has_file(listing, directory, "report.json");
    return strcmp(name, "flame.svg") == 0 || strcmp(name, "index.html") == 0;
}

/* The note for a file that is spare; NULL for any other. */
static const char *reason_to_skip(struct listing *listing, const char *directory, const char *name)
{
    if (strcmp(name, WAITS_FILE) == 0 && !listing->reads_waits &&
        has_file(listing, directory, "run-1.pb.gz"))
        return "skipped: it shows where the command waits, and is not one of the runs";
    return is_result(listing, directory, name)
               ? "skipped: it is taken for a result made from the other files"
               : NULL;
}

static void add_names(struct listing *listing, const char *directory, struct dirent **names,
                      size_t count, size_t group)
{
    const char *report = only_file_in(listing, directory);
    for (size_t i = 0; i < count; i++) {
        const char *path = path_in(listing, directory, names[i]->d_name);
        struct note skipped = {.subject = path,
                               .text = report ? NULL : "skipped: it is not a profile"};
        if (!reason_to_skip(listing, directory, names[i]->d_name))
            add_entry(listing,
                      (struct entry){ENTRY_FOUND, path, .skipped = skipped, .group = group});
    }
    for (size_t i = 0; i < count; i++) {
        const char *path = path_in(listing, directory, names[i]->d_name);
        struct note skipped = {.subject = path,
                               .text = reason_to_skip(listing, directory, names[i]->d_name)};
        if (skipped.text && (!report || path == report))
            add_entry(listing, (struct entry){ENTRY_SPARE, report ? directory : path,
                                              .skipped = skipped, .group = group});
    }
    ARRAY_PUSH(*listing, (struct entry){ENTRY_DIRECTORY_END, directory, .group = group});
}

static int is_visible(const struct dirent *name)
{
    return name->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool listing_add(struct listing *listing, const char *path, size_t group, struct error *err)
{
    if (strcmp(path, "-") == 0 || file_type(path) != S_IFDIR || has_file(listing, path, "data")) {
        add_entry(listing, (struct entry){ENTRY_NAMED, path, .group = group});
        return true;
    }
    struct dirent **names;
    int count = scandir(path, &names, is_visible, compare_names);
    if (count < 0)
        return fail(err, "%s: %s", path, strerror(errno));
    add_names(listing, path, names, (size_t)count, group);
    for (int i = 0; i < count; i++)
        free(names[i]);
    free(names);
    return true;
}

void listing_free(struct listing *listing)
{
    free(listing->items);
    registry_free(&listing->paths);
}

const char *entry_name(const struct entry *entry)
{
    if (entry->directory)
        return entry->directory;
    return strcmp(entry->path, "-") ? entry->path : "stdin";
}

bool listing_wants(const struct listing_walk *walk, const struct entry *entry)
{
    if (entry->kind == ENTRY_SPARE && walk->has_profile)
        return false;
    return entry->kind == ENTRY_NAMED || entry->is_regular;
}

bool listing_conclude(struct listing_walk *walk, struct entry *entry, enum entry_outcome outcome,
                      struct error *err)
{
    bool had_profile = walk->has_profile;
    entry->was_read = outcome == ENTRY_READ;
    if (entry->kind == ENTRY_DIRECTORY_END) {
        walk->has_profile = false;
        return had_profile || fail(err, "%s: the directory holds no profile", entry->path);
    }
    if (outcome == ENTRY_FAILED || (outcome == ENTRY_UNRECOGNIZED && entry->kind == ENTRY_NAMED))
        return fail_within(err, "%s", entry_name(entry));
    walk->has_profile |= entry->was_read && entry->kind != ENTRY_NAMED;
    if (!entry->was_read && entry->skipped.text && (entry->kind == ENTRY_FOUND || had_profile))
        notes_add(walk->notes, entry->skipped);
    return true;
}
