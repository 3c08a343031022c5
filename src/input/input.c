#include "src/input/input.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "aggregate/view/redact.h"
#include "src/input/demands.h"
#include "src/input/file.h"

struct batch {
    struct profile *profile; /* NULL if there is a visitor. */
    struct notes *notes;
    struct registry paths;
    const struct input_options *options;
    const struct input_visitor *visitor; /* If each file is a profile of its own. */
    size_t files_read;
    bool unrecognized; /* The last failure was only that no format claimed the file. */
};

/* The steps that need all of the profile. Nothing changes it after them. */
static bool finish_profile(struct profile *profile, const struct input_options *options,
                           struct error *err)
{
    if (!symbolizer_restore_names(profile, &options->symbols, err))
        return false;
    if (options->redaction)
        profile_redact(profile, options->redaction);
    tree_finish(&profile->tree);
    return true;
}

static const char *shown_path(const struct input_file *input)
{
    return input->directory ? input->directory : strcmp(input->path, "-") ? input->path : "stdin";
}

/* Opens the file unless it is open already. */
static bool collect(struct input_file *input, const struct input_options *options,
                    struct profile *profile, struct error *err)
{
    struct collector collector;
    collector_init(&collector, profile, &options->collect, shown_path(input));
    bool ok = (input->format || input_file_open(input, &collector, err)) &&
              input_file_read(input, &collector, &options->symbols, err);
    collector_free(&collector);
    return ok;
}

static bool visit(struct input_file *input, const struct input_options *options,
                  const struct input_visitor *visitor, struct error *err)
{
    struct profile profile;
    profile_init(&profile);
    bool ok = collect(input, options, &profile, err);
    ok = ok && finish_profile(&profile, options, err) &&
         visitor->visit(visitor->context, &profile, err);
    profile_free(&profile);
    return ok;
}

static bool read_file(struct batch *batch, const char *path, const char *directory,
                      struct error *err)
{
    struct input_file input = {
        .path = path, .directory = directory, .named = batch->options->format};
    bool ok = batch->visitor ? visit(&input, batch->options, batch->visitor, err)
                             : collect(&input, batch->options, batch->profile, err);
    batch->unrecognized = input.unrecognized;
    batch->files_read += ok;
    struct stat status;
    if (ok && batch->options->files_read && stat(path, &status) == 0)
        ARRAY_PUSH(*batch->options->files_read, (struct file_id){status.st_dev, status.st_ino});
    input_file_close(&input);
    return ok || fail_within(err, "%s", shown_path(&input));
}

static const char *path_in(struct batch *batch, const char *directory, const char *name)
{
    return registry_format(&batch->paths, "%s%s%s", directory,
                           span_ends(span_of(directory), "/") ? "" : "/", name);
}

static mode_t file_type(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/* The file that a directory stands for, or NULL. A report's holds one profile in three forms. */
static const char *only_file_in(struct batch *batch, const char *directory)
{
    const char *data = path_in(batch, directory, "data"),
               *saved = path_in(batch, directory, "profile.pb.gz");
    if (file_type(data) == S_IFREG)
        return data;
    return file_type(saved) == S_IFREG &&
                   file_type(path_in(batch, directory, "report.json")) == S_IFREG
               ? saved
               : NULL;
}

/* Reads a file, or a directory that is one profile. Anything else is unrecognized. */
static bool read_entry(struct batch *batch, const char *path, struct error *err)
{
    const char *only = only_file_in(batch, path);
    if (only)
        return read_file(batch, only, path, err);
    batch->unrecognized = true;
    return file_type(path) == S_IFREG && read_file(batch, path, NULL, err);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* What `report` and `graph` write by default. Beside other profiles they are made from those, and
 * would count the samples twice. */
static bool is_result(struct batch *batch, const char *directory, const char *name)
{
    if (strcmp(name, "profile.pb.gz") == 0)
        return file_type(path_in(batch, directory, "report.json")) == S_IFREG;
    return strcmp(name, "flame.svg") == 0 || strcmp(name, "index.html") == 0;
}

/* The note for a file that is read only if nothing else is a profile; NULL for any other. */
static const char *reason_to_skip(struct batch *batch, const char *directory, const char *name)
{
    if (strcmp(name, WAITS_FILE) == 0 && !batch->visitor &&
        file_type(path_in(batch, directory, "run-1.pb.gz")) == S_IFREG)
        return "skipped: it shows where the command waits, and is not one of the runs";
    return is_result(batch, directory, name)
               ? "skipped: it is taken for a result made from the other files"
               : NULL;
}

static bool read_entries(struct batch *batch, const char *path, struct dirent **entries,
                         size_t count, struct error *err)
{
    size_t files_before = batch->files_read;
    const char *report = only_file_in(batch, path);
    for (size_t i = 0; i < count; i++) {
        const char *entry = path_in(batch, path, entries[i]->d_name);
        if (reason_to_skip(batch, path, entries[i]->d_name) || read_entry(batch, entry, err))
            continue;
        if (!batch->unrecognized)
            return false;
        if (!report)
            notes_add(batch->notes,
                      (struct note){entry, "skipped: it is not a profile", NULL, false});
    }
    for (size_t i = 0; i < count; i++) {
        const char *entry = path_in(batch, path, entries[i]->d_name);
        const char *reason = reason_to_skip(batch, path, entries[i]->d_name);
        if (!reason || (report && entry != report))
            continue;
        if (batch->files_read > files_before)
            notes_add(batch->notes, (struct note){entry, reason, NULL, false});
        else if (!read_entry(batch, report ? path : entry, err) && !batch->unrecognized)
            return false;
    }
    return batch->files_read > files_before ||
           fail(err, "%s: the directory holds no profile", path);
}

static bool read_directory(struct batch *batch, const char *path, struct error *err)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, compare_names);
    if (count < 0)
        return fail(err, "%s: %s", path, strerror(errno));
    bool ok = read_entries(batch, path, entries, (size_t)count, err);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return ok;
}

static bool read_path(struct batch *batch, const char *path, struct error *err)
{
    if (strcmp(path, "-") == 0 || file_type(path) != S_IFDIR)
        return read_file(batch, path, NULL, err);
    if (file_type(path_in(batch, path, "data")) == S_IFREG)
        return read_entry(batch, path, err);
    return read_directory(batch, path, err);
}

bool input_read_all(struct profile *profile, const char *const *paths, size_t count,
                    const struct input_options *options, struct error *err)
{
    struct batch batch = {.profile = profile, .notes = &profile->notes, .options = options};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_path(&batch, paths[i], err);
    registry_free(&batch.paths);
    return ok && finish_profile(profile, options, err);
}

bool input_read_each(struct notes *notes, const struct text_list *paths,
                     const struct input_options *options, const struct input_visitor *visitor,
                     struct error *err)
{
    struct batch batch = {.notes = notes, .options = options, .visitor = visitor};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++)
        ok = read_path(&batch, paths->items[i], err);
    registry_free(&batch.paths);
    return ok;
}

bool input_read_source(struct profile *profile, const struct input_source *source,
                       const struct input_options *options, struct error *err)
{
    const struct timespec not_yet_ended = {.tv_sec = LONG_MAX};
    struct collector collector;
    collector_init(&collector, profile, &options->collect, source->name);
    collector.input.format = source->format;
    struct reading reading = {
        .profile = profile,
        .collector = &collector,
        .symbolizer = symbolizer_new(&collector, &options->symbols, not_yet_ended, NULL)};
    bool ok = source->read(source->context, &reading, err);
    symbolizer_finish(reading.symbolizer);
    ok = ok && demands_are_met(&collector, err) && collector_finish(&collector, err);
    collector_free(&collector);
    return ok && finish_profile(profile, options, err);
}

bool input_read_columns(const char *path, const struct input_options *options,
                        const struct input_visitor *visitor, struct error *err)
{
    struct input_file input = {.path = path, .named = options->format};
    struct input_options column = *options;
    column.collect.column = BASE_COLUMN;
    bool ok = file_type(path) != S_IFDIR || fail(err, "diff needs a second input");
    ok = ok && visit(&input, &column, visitor, err);
    column.collect.column = HEAD_COLUMN;
    ok = ok && visit(&input, &column, visitor, err);
    input_file_close(&input);
    return ok || fail_within(err, "%s", shown_path(&input));
}
