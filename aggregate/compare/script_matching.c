#include "aggregate/compare/script_matching.h"

#include <stdlib.h>

#include "aggregate/names/languages.h"
#include "aggregate/names/namesakes.h"

enum { MOST_DIRECTORIES = 32 };

/* The functions of one bare name. */
struct namesake_count {
    const char *bare_name; /* The key. */
    size_t on_side[SIDES];
    bool lacks_file; /* Some input does not say which of them it means. */
};

/* Those of them whose files have one name. */
struct file_group {
    const char *name; /* The key. */
    bool needs_directory, is_ambiguous;
    unsigned directories;
};

static const char *name_with_path(const struct shown_function *function, unsigned directories,
                                  struct profile *texts)
{
    struct span file = namesakes_path_end(span_of(function->script), directories);
    return namesakes_join(texts, function->bare_name, file, function->script_line);
}

/* Gives one more directory to each group in which two functions of one side still have one name.
 * Returns whether there was such a group. */
static bool lengthen_paths(const struct registry *functions, double (*shares)[SIDES],
                           struct file_group **groups, struct profile *texts)
{
    struct use {
        const char *name; /* The key. */
        size_t on_side[SIDES];
    };
    struct registry uses = {0};
    bool any = false;
    for (size_t i = 0; i < functions->count; i++) {
        const struct shown_function *function = functions->items[i];
        if (!function->script || !groups[i]->needs_directory)
            continue;
        const char *name = name_with_path(function, groups[i]->directories, texts);
        struct use *use = registry_intern(&uses, &name, sizeof name, sizeof *use);
        for (enum side side = BASE; side < SIDES; side++)
            groups[i]->is_ambiguous |= (use->on_side[side] += shares[i][side] > 0) > 1;
    }
    for (size_t i = 0; i < functions->count; i++) {
        if (groups[i] && groups[i]->is_ambiguous) {
            groups[i]->directories++;
            groups[i]->is_ambiguous = false;
            any = true;
        }
    }
    registry_free(&uses);
    return any;
}

static struct namesake_count *count_of(struct registry *counts,
                                       const struct shown_function *function)
{
    return registry_intern(counts, &function->bare_name, sizeof function->bare_name,
                           sizeof(struct namesake_count));
}

/* A file is named only to tell functions apart, so one that moved to another file still matches. */
static bool needs_file(struct registry *counts, const struct shown_function *function)
{
    const struct namesake_count *count = count_of(counts, function);
    return !count->lacks_file && (count->on_side[BASE] > 1 || count->on_side[HEAD] > 1 ||
                                  strcmp(function->bare_name, ANONYMOUS_FUNCTION) == 0);
}

const char **script_matching_names(const struct registry *functions, double (*shares)[SIDES],
                                   struct profile *texts)
{
    struct registry counts = {0}, by_file = {0};
    struct file_group **groups = alloc_zeroed(functions->count, sizeof *groups);
    for (size_t i = 0; i < functions->count; i++) {
        const struct shown_function *function = functions->items[i];
        struct namesake_count *count = count_of(&counts, function);
        for (enum side side = BASE; side < SIDES; side++)
            count->on_side[side] += shares[i][side] > 0;
        /* Native code that has a module is another function, as C's main is beside a script's. */
        count->lacks_file |=
            !function->script && (!function->module || function->kind == FRAME_JIT);
        if (!function->script)
            continue;
        const char *name = name_with_path(function, 0, texts);
        groups[i] = registry_intern(&by_file, &name, sizeof name, sizeof **groups);
        groups[i]->needs_directory |= function->needs_directory;
    }
    for (int i = 0; i < MOST_DIRECTORIES && lengthen_paths(functions, shares, groups, texts); i++)
        continue;
    const char **names = alloc_zeroed(functions->count, sizeof *names);
    for (size_t i = 0; i < functions->count; i++) {
        const struct shown_function *function = functions->items[i];
        names[i] = function->script ? function->bare_name : function->name;
        if (function->script && needs_file(&counts, function))
            names[i] = name_with_path(function, groups[i]->directories, texts);
    }
    free(groups);
    registry_free(&by_file);
    registry_free(&counts);
    return names;
}
