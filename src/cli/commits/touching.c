#include "src/cli/commits/touching.h"

#include <stdlib.h>

#include "aggregate/base/mapped_file.h"
#include "aggregate/base/path.h"
#include "aggregate/commits/extent.h"

/* A function of one side, as far as samples show it. */
struct sampled_function {
    struct function_key {
        const char *file;
        uint64_t start_line;
    } key;
    uint32_t last_line;
};

bool change_set_find(struct change_set *set, const struct git *git, struct error *err)
{
    set->work_tree = git->work_tree;
    return changed_lines_find(git, set->checkouts[BASE]->commit, set->checkouts[HEAD], &set->lines,
                              err) &&
           checkout_list_files(git, set->checkouts[BASE], &set->files[BASE], err) &&
           checkout_list_files(git, set->checkouts[HEAD], &set->files[HEAD], err);
}

void change_set_free(struct change_set *set)
{
    changed_lines_free(&set->lines);
    free(set->files[BASE].items);
    free(set->files[HEAD].items);
}

static const struct line_ranges *ranges_of(const struct change_set *set, enum side side)
{
    return side == BASE ? &set->lines.removed : &set->lines.added;
}

static bool ends_in_path(struct span path, const char *end)
{
    return span_take_suffix(&path, end) && (!path.size || span_ends(path, "/"));
}

/* With `is_whole` the path is from the top. Else it may be any end of one, if only one fits. */
static const struct tracked_file *find_tracked(const struct tracked_files *files, const char *path,
                                               bool is_whole)
{
    const struct tracked_file *found = NULL;
    size_t count = 0;
    for (const struct tracked_file *file = files->items; file < files->items + files->count;
         file++) {
        if (is_whole ? strcmp(file->path, path) == 0 : ends_in_path(span_of(file->path), path)) {
            found = file;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

/* A build may rename its directory in the debug information. Such a file cannot be told from a
 * library's, so if it has the path of a changed one, nothing is claimed about it. */
static bool may_be_changed(const struct change_set *set, const char *recorded)
{
    for (enum side side = BASE; side < SIDES; side++)
        for (size_t i = 0; i < ranges_of(set, side)->count; i++)
            if (ends_in_path(span_of(recorded), ranges_of(set, side)->items[i].path))
                return true;
    return false;
}

/* A compiler's cache may give an object the paths of another checkout, so any of them will do.
 * Leaves the path NULL if the file is a library's. */
static struct source_file locate(const struct change_set *set, enum side side, const char *recorded,
                                 struct registry *texts)
{
    struct source_file file = {.side = side, .recorded = registry_text(texts, span_of(recorded))};
    struct span path = span_of(path_below(texts, span_of(""), span_of(recorded)));
    const char *checkouts =
        registry_text(texts, path_directory(span_of(set->checkouts[side]->directory)));
    bool is_absolute = recorded[0] == '/';
    if (is_absolute && !(span_take(&path, checkouts) && span_take(&path, "/"))) {
        file.is_generated = true;
        file.path = may_be_changed(set, recorded) ? file.recorded : NULL;
        return file;
    }
    span_split(&path, '/');
    const struct tracked_file *tracked = find_tracked(&set->files[side], path.at, is_absolute);
    file.path = tracked ? tracked->path : is_absolute ? path.at : NULL;
    file.is_generated = !tracked;
    file.is_linkable = tracked && !tracked->is_in_submodule;
    return file;
}

/* The first changed line from `first` to `last`, or 0. */
static uint32_t first_edit(const struct line_ranges *ranges, const char *path, uint32_t first,
                           uint32_t last)
{
    for (const struct line_range *at = ranges->items; at < ranges->items + ranges->count; at++)
        if (at->last >= first && at->first <= last && strcmp(at->path, path) == 0)
            return at->first > first ? at->first : first;
    return 0;
}

static void find_touched(const struct change_set *set, const struct registry *functions,
                         const char *recorded, struct source_file *file)
{
    const struct line_ranges *ranges = ranges_of(set, file->side);
    if (file->is_generated || !(file->edited_line = first_edit(ranges, file->path, 1, UINT32_MAX)))
        return;
    struct buffer path = {0};
    struct mapped_file text = {0};
    struct error ignored;
    buffer_printf(&path, "%s/%s", set->checkouts[file->side]->directory, file->path);
    file->is_generated = !mapped_file_open(&text, buffer_text(&path), &ignored);
    for (size_t i = 0; !file->is_generated && i < functions->count; i++) {
        const struct sampled_function *function = functions->items[i];
        uint32_t start = (uint32_t)function->key.start_line;
        if (function->key.file != recorded || !start)
            continue;
        uint32_t last = extent_last_line(text.bytes, start);
        uint32_t edit = first_edit(ranges, file->path, extent_first_line(text.bytes, start),
                                   function->last_line > last ? function->last_line : last);
        if (edit)
            ARRAY_PUSH(file->touched, (struct touched_function){start, edit});
    }
    mapped_file_close(&text);
    buffer_free(&path);
}

static void list_functions(const struct run_set *runs, enum side side, struct registry *functions,
                           struct registry *files)
{
    for (const struct run *run = runs->runs.items; run < runs->runs.items + runs->runs.count;
         run++) {
        for (size_t i = 0; run->side == side && i < run->lines.count; i++) {
            const struct run_line *line = &run->lines.items[i];
            if (!line->file)
                continue;
            struct function_key key = {line->file, line->start_line};
            struct sampled_function *function =
                registry_intern(functions, &key, sizeof key, sizeof *function);
            if (line->line > function->last_line)
                function->last_line = line->line;
            registry_intern(files, (const void *)&line->file, sizeof line->file, sizeof line->file);
        }
    }
}

const char *touching_find_stray(const struct change_set *set, const struct run_set *runs)
{
    const char *checkout = set->checkouts[HEAD]->directory;
    for (const struct run *run = runs->runs.items; run < runs->runs.items + runs->runs.count;
         run++) {
        for (size_t i = 0; run->side == HEAD && i < run->lines.count; i++) {
            struct span path = span_of(run->lines.items[i].file ? run->lines.items[i].file : "");
            if (!span_starts(path, checkout) && span_take(&path, set->work_tree) &&
                span_take(&path, "/") && find_tracked(&set->files[HEAD], path.at, true))
                return path.at;
        }
    }
    return NULL;
}

void touching_find(const struct change_set *set, const struct run_set *runs, struct registry *texts,
                   struct sources *sources)
{
    for (enum side side = BASE; side < SIDES; side++) {
        struct registry functions = {0}, files = {0};
        list_functions(runs, side, &functions, &files);
        for (size_t i = 0; i < files.count; i++) {
            const char *recorded = *(const char *const *)files.items[i];
            struct source_file file = locate(set, side, recorded, texts);
            if (!file.path)
                continue;
            find_touched(set, &functions, recorded, &file);
            ARRAY_PUSH(*sources, file);
        }
        registry_free(&functions);
        registry_free(&files);
    }
}
