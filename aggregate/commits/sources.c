#include "aggregate/commits/sources.h"

#include <stdlib.h>

/* Each is a pass over all lines of all runs, and a comment shows only the largest findings. */
enum { MOST_CALLERS = 40 };

static const struct source_file *find_file(const struct sources *sources, enum side side,
                                           const char *recorded)
{
    for (size_t i = 0; recorded && i < sources->count; i++)
        if (sources->items[i].side == side && strcmp(sources->items[i].recorded, recorded) == 0)
            return &sources->items[i];
    return NULL;
}

static uint32_t edited_line(const struct source_file *file, uint32_t start_line)
{
    for (size_t i = 0; file && i < file->touched.count; i++)
        if (file->touched.items[i].start_line == start_line)
            return file->touched.items[i].edited_line;
    return 0;
}

/* A file with an absolute path that is in no checkout is a library's, which no commit changed. */
static bool is_known(const struct source_file *file, struct source_start start)
{
    return file ? !file->is_generated && start.line : start.file && start.file[0] == '/';
}

/* Where lines were only removed, the head has none to point at but the function's first. */
static struct touch touch_of(const struct sources *sources, const struct source_start *starts)
{
    const struct source_file *files[SIDES];
    uint32_t edits[SIDES];
    for (enum side side = BASE; side < SIDES; side++) {
        files[side] = find_file(sources, side, starts[side].file);
        edits[side] = edited_line(files[side], starts[side].line);
    }
    enum side shown = starts[HEAD].file ? HEAD : BASE;
    if (!edits[BASE] && !edits[HEAD])
        return (struct touch){.kind = is_known(files[shown], starts[shown]) ? TOUCH_NONE
                                                                            : TOUCH_UNKNOWN};
    shown = files[HEAD] ? HEAD : BASE;
    return (struct touch){.kind = TOUCH_ITSELF,
                          .edit = {files[shown]->path,
                                   edits[shown] ? edits[shown] : starts[shown].line,
                                   shown == HEAD && files[shown]->is_linkable}};
}

/* Returns whether `function` is touched, and if so it is the finding's explanation. */
static bool try_neighbour(const struct sources *sources, const struct changes *changes,
                          const struct shown_function *function, enum touch_kind kind,
                          struct finding *finding)
{
    if (!function || function == finding->row->function || function->kind == FRAME_GROUP)
        return false;
    struct source_start starts[SIDES];
    lines_find_starts(changes, registry_index(function), growth(finding->change), starts);
    struct touch touch = touch_of(sources, starts);
    if (touch.kind == TOUCH_ITSELF)
        finding->touch = (struct touch){kind, function, touch.edit};
    return touch.kind == TOUCH_ITSELF;
}

/* A callee that holds a good part of the change explains it better than any caller. */
static void find_touched_neighbour(const struct sources *sources, const struct changes *changes,
                                   struct finding *finding)
{
    for (size_t i = 0; i < finding->portions.count; i++) {
        const struct portion *portion = &finding->portions.items[i];
        if ((portion->after - portion->before) / growth(finding->change) > 0.25 &&
            try_neighbour(sources, changes, portion->function, TOUCH_CALLEE, finding))
            return;
    }
    for (size_t i = 0; i < finding->path.count && i < MOST_CALLERS; i++)
        if (try_neighbour(sources, changes, finding->path.items[finding->path.count - 1 - i],
                          TOUCH_CALLER, finding))
            return;
}

static void explain(const struct sources *sources, const struct changes *changes,
                    struct finding *finding)
{
    struct source_lines *source = &finding->source;
    finding->touch = touch_of(sources, source->starts);
    if (finding->touch.kind == TOUCH_NONE)
        find_touched_neighbour(sources, changes, finding);
    const struct source_file *file =
        find_file(sources, source->starts[HEAD].file ? HEAD : BASE, source->file);
    if (!file)
        return;
    source->file = file->path;
    source->is_linkable = file->side == HEAD && file->is_linkable;
    if (finding->touch.kind == TOUCH_NONE && file->edited_line)
        finding->touch.edit = (struct edit){file->path, file->edited_line, source->is_linkable};
}

void sources_explain(const struct sources *sources, struct comparison *comparison)
{
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
        for (size_t i = 0; i < comparison->findings[kind].count; i++)
            explain(sources, &comparison->changes, &comparison->findings[kind].items[i]);
    if (comparison->wait.row)
        explain(sources, &comparison->waits->changes, &comparison->wait);
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->items[i].touched.items);
    free(sources->items);
    *sources = (struct sources){0};
}
