#include "src/symbolize/kernel/kallsyms_files.h"

#include "aggregate/base/mapped_file.h"

struct kallsyms_file {
    const char *path; /* The key. */
    bool is_read;
    struct kallsyms kallsyms;
};

static struct kallsyms_file *file_at(struct kallsyms_files *files, const char *path)
{
    path = registry_text(&files->paths, span_of(path));
    return registry_intern(&files->by_path, &path, sizeof path, sizeof(struct kallsyms_file));
}

static bool read_file(struct kallsyms_files *files, struct kallsyms_file *file, struct error *err)
{
    if (strcmp(file->path, RUNNING_KALLSYMS) == 0)
        return running_kernel_take(&files->running, &file->kallsyms, err);
    struct mapped_file text;
    if (!mapped_file_open(&text, file->path, err))
        return false;
    kallsyms_parse(&file->kallsyms, text.bytes);
    mapped_file_close(&text);
    return true;
}

bool kallsyms_files_read(struct kallsyms_files *files, const char *path,
                         const struct kallsyms **kallsyms, struct error *err)
{
    struct kallsyms_file *file = file_at(files, path);
    file->is_read = file->is_read || read_file(files, file, err);
    *kallsyms = &file->kallsyms;
    return file->is_read;
}

void kallsyms_files_read_ahead(struct kallsyms_files *files)
{
    if (!file_at(files, RUNNING_KALLSYMS)->is_read && !files->running.reader.running)
        running_kernel_read_ahead(&files->running);
}

void kallsyms_files_stop_reading(struct kallsyms_files *files)
{
    running_kernel_free(&files->running);
    files->running = (struct running_kernel){0};
}

void kallsyms_files_free(struct kallsyms_files *files)
{
    running_kernel_free(&files->running);
    for (size_t i = 0; i < files->by_path.count; i++)
        kallsyms_free(&((struct kallsyms_file *)files->by_path.items[i])->kallsyms);
    registry_free(&files->by_path);
    registry_free(&files->paths);
}
