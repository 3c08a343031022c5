#include "src/input/input.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "aggregate/base/utf8.h"
#include "src/input/source.h"
#include "src/input/text/pasted.h"
#include "src/symbolize/android/proguard.h"
#include "src/symbolize/paths.h"

struct job {
    struct profile *profile;
    const struct input_options *options;
    struct images images;
    bool unrecognized; /* The last failure was only that no format claimed the file. */
};

static const char *what_it_is(struct span bytes)
{
    static const char *const html[] = {"<!DOCTYPE html", "<!doctype html", "<html", "<HTML", NULL};
    struct span text = span_trim(utf8_skip_mark(bytes));
    if (!text.size)
        return "the file is empty";
    if (span_starts(bytes, "\177ELF"))
        return "this is an ELF binary, not a profile";
    if (span_starts(bytes, "PERFFILE"))
        return "this is a perf.data from before Linux 3.2, which is too old to read";
    if (span_starts_any(text, html))
        return "this is an HTML page, not a profile";
    if (span_starts(text, "{"))
        return "this is JSON, which is not read as a profile";
    return "byte 0 starts no known kind of profile";
}

static bool fail_unrecognized(struct job *job, struct span bytes, struct error *err)
{
    struct buffer names = {0};
    formats_list(&names);
    error_set(err, "%s (the formats are %s)", what_it_is(bytes), buffer_text(&names));
    buffer_free(&names);
    job->unrecognized = true;
    return false;
}

/* Sets the format, and which bytes of the file are its content. */
static bool recognize(struct job *job, struct mapped_file *file, struct reading *reading,
                      const struct format **format, struct error *err)
{
    const struct format *named = job->options->format;
    *format = named && named->kind == FORMAT_BINARY
                  ? named
                  : formats_probe(file->bytes, FORMAT_BINARY, named);
    reading->format_named = named != NULL;
    struct pasted_text text = {0};
    if (!*format && !pasted_text_open(&text, file, named, reading->collector, err))
        return false;
    reading->bytes = text.format ? text.content : file->bytes;
    reading->first_line = text.format ? text.first_line : 1;
    if (!*format)
        *format = text.format ? text.format : named;
    return (*format && file->bytes.size) || fail_unrecognized(job, file->bytes, err);
}

static bool run_reader(struct job *job, const struct format *format, struct reading reading,
                       const char *path, struct timespec written, struct error *err)
{
    struct symbol_context context = {
        .options = &job->options->symbols,
        .images = &job->images,
        .profile = job->profile,
        .collector = reading.collector,
        .written = written,
        .directory =
            strcmp(path, "-") ? profile_text(job->profile, path_directory(span_of(path))) : NULL,
    };
    struct symbolizer symbolizer;
    symbolizer_init(&symbolizer, &context);
    reading.symbolizer = &symbolizer;
    reading.collector->input.format = format->name;
    bool ok = format->read(&reading, err);
    symbolizer_finish(&symbolizer);
    return ok && collector_finish(reading.collector, err);
}

static bool read_file(struct job *job, const char *path, const char *directory, struct error *err)
{
    struct collector collector;
    const char *shown = directory ? directory : path;
    collector_init(&collector, job->profile, &job->options->collect,
                   strcmp(shown, "-") ? shown : "stdin");
    struct mapped_file file = {0};
    struct reading reading = {
        .file = &file, .directory = directory, .profile = job->profile, .collector = &collector};
    const struct format *format;
    job->unrecognized = false;

    bool ok = source_open(&file, path, &collector, err);
    struct timespec written = file.status.st_mtim;
    ok = ok && recognize(job, &file, &reading, &format, err) &&
         run_reader(job, format, reading, shown, written, err);
    mapped_file_close(&file);
    return ok || fail_within(err, "%s", collector.input.path);
}

static const char *path_in(struct job *job, const char *directory, const char *name)
{
    return profile_format(job->profile, "%s%s%s", directory,
                          span_ends(span_of(directory), "/") ? "" : "/", name);
}

static mode_t file_type(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/* Reads a file, or a directory that is one recording. Anything else is unrecognized. */
static bool read_entry(struct job *job, const char *path, struct error *err)
{
    const char *data = path_in(job, path, "data");
    if (file_type(data) == S_IFREG)
        return read_file(job, data, path, err);
    job->unrecognized = true;
    return file_type(path) == S_IFREG && read_file(job, path, NULL, err);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool read_directory(struct job *job, const char *path, struct error *err)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, compare_names);
    if (count < 0)
        return fail(err, "%s: %s", path, strerror(errno));
    size_t inputs_before = job->profile->inputs.count;
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *entry = path_in(job, path, entries[i]->d_name);
        if (ok && !read_entry(job, entry, err) && (ok = job->unrecognized))
            profile_add_note(job->profile,
                             (struct note){entry, "skipped: it is not a profile", NULL, false});
        free(entries[i]);
    }
    free(entries);
    return ok && (job->profile->inputs.count > inputs_before ||
                  fail(err, "%s: the directory holds no profile", path));
}

static bool read_path(struct job *job, const char *path, struct error *err)
{
    if (strcmp(path, "-") == 0 || file_type(path) != S_IFDIR)
        return read_file(job, path, NULL, err);
    if (file_type(path_in(job, path, "data")) == S_IFREG)
        return read_entry(job, path, err);
    return read_directory(job, path, err);
}

static bool apply_proguard(struct profile *profile, const char *path, struct error *err)
{
    struct mapped_file mapping;
    bool ok = mapped_file_open(&mapping, path, err) && proguard_apply(profile, mapping.bytes, err);
    mapped_file_close(&mapping);
    return ok || fail_within(err, "%s", path);
}

bool input_read_all(struct profile *profile, const char *const *paths, size_t count,
                    const struct input_options *options, struct error *err)
{
    struct job job = {.profile = profile, .options = options, .images.profile = profile};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_path(&job, paths[i], err);
    images_free(&job.images);
    return ok &&
           (!options->symbols.proguard || apply_proguard(profile, options->symbols.proguard, err));
}
