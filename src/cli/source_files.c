#include "src/cli/source_files.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "aggregate/base/mapped_file.h"
#include "aggregate/base/utf8.h"

/* A minified script is one endless line. */
enum { LONGEST_LINE = 240 };

struct listed_file {
    const char *recorded_path; /* The key. */
    bool was_tried;
    struct mapped_file contents;
    ARRAY(struct span) lines;
};

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static struct timespec time_of_recording(const struct profile *profile)
{
    struct timespec oldest = {0};
    struct stat file;
    for (size_t i = 0; i < profile->inputs.count; i++)
        if (stat(profile->inputs.items[i].path, &file) == 0 &&
            (!oldest.tv_sec || is_later(oldest, file.st_mtim)))
            oldest = file.st_mtim;
    return oldest;
}

bool source_files_open(struct source_files *files, struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    const char *root = settings->report.source_root ? settings->report.source_root : ".";
    *files = (struct source_files){.notes = &job->notes};
    if (settings->with_source && settings->redact)
        notes_add(files->notes, (struct note){.text = "--redact leaves out the source text"});
    if (!settings->with_source || settings->redact)
        return true;
    /* `run` has only just recorded, and names its input by the command. */
    if (job->profile_tree)
        files->recorded = time_of_recording(job->profile);
    files->root = realpath(root, NULL);
    return files->root || fail(err, "--source-root: %s: %s", root, strerror(errno));
}

static bool is_visible_below(const char *root, const char *path)
{
    struct span rest = span_of(path);
    bool is_below = strcmp(root, "/") == 0 || (span_take(&rest, root) && span_starts(rest, "/"));
    return is_below && !span_has(rest, "/.");
}

static void read_file(struct source_files *files, struct listed_file *file)
{
    const char *recorded = file->recorded_path;
    char *path = realpath(recorded[0] == '/'
                              ? recorded
                              : registry_format(&files->texts, "%s/%s", files->root, recorded),
                          NULL);
    struct stat status;
    struct error ignored;
    bool is_read = path && is_visible_below(files->root, path) && stat(path, &status) == 0 &&
                   mapped_file_open(&file->contents, path, &ignored);
    free(path);
    if (!is_read) {
        notes_add(files->notes,
                  (struct note){.text = "some source is not shown, since it is missing, hidden, or "
                                        "not below --source-root"});
        return;
    }
    if (files->recorded.tv_sec && is_later(status.st_mtim, files->recorded))
        notes_add(files->notes,
                  (struct note){recorded,
                                "it is newer than the recording, so its lines may have moved", NULL,
                                true});
    for (struct span rest = file->contents.bytes; rest.size;)
        ARRAY_PUSH(file->lines, span_split(&rest, '\n'));
}

static const char *line_of(void *context, const char *path, uint64_t line)
{
    struct source_files *files = context;
    path = registry_text(&files->texts, span_of(path));
    struct listed_file *file = registry_intern(&files->files, &path, sizeof path, sizeof *file);
    if (!file->was_tried)
        read_file(files, file);
    file->was_tried = true;
    if (!line || line > file->lines.count)
        return NULL;
    struct span text = span_trim(file->lines.items[line - 1]), rest = text;
    for (size_t i = 0; i < LONGEST_LINE && rest.size; i++)
        utf8_take(&rest);
    return registry_format(&files->texts, "%.*s%s", (int)(text.size - rest.size), text.at,
                           rest.size ? "…" : "");
}

struct source_text source_files_text(struct source_files *files)
{
    return (struct source_text){files->root ? line_of : NULL, files};
}

void source_files_free(struct source_files *files)
{
    for (size_t i = 0; i < files->files.count; i++) {
        struct listed_file *file = files->files.items[i];
        mapped_file_close(&file->contents);
        free(file->lines.items);
    }
    registry_free(&files->files);
    registry_free(&files->texts);
    free(files->root);
}
