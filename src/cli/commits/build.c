#include "src/cli/commits/build.h"

#include <unistd.h>

static bool are_alike(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

/* The head's command runs on both sides, since two different ones would not be comparable. */
static void note_other_commands(const struct agenda *agenda, const struct build *build,
                                struct notes *notes)
{
    for (size_t i = 0; i < build->own.benchmarks.count; i++) {
        const struct config_benchmark *own = &build->own.benchmarks.items[i],
                                      *used = config_find(&agenda->config, own->name);
        if (used && !are_alike(used->command, own->command))
            notes_add(notes, (struct note){own->name,
                                           "an earlier commit lists another command, but all ran",
                                           used->command, false});
    }
}

void build_plan(struct build *build, const struct agenda *agenda, struct registry *texts,
                struct notes *notes)
{
    build->directory =
        registry_format(texts, "%s/%s", build->checkout.directory, agenda->directory);
    build->command = agenda->config.build;
    const char *path = registry_format(texts, "%s" CONFIG_FILE, build->directory);
    struct error cause;
    if ((!agenda->has_own_builds && !agenda->has_own_lists) || access(path, F_OK) != 0)
        return;
    if (!config_read(&build->own, path, NULL, &cause)) {
        notes_add(notes,
                  (struct note){build->label, "its own ini file cannot be read, and is ignored",
                                cause.text, true});
        config_free(&build->own);
        return;
    }
    if (agenda->has_own_builds && build->own.build &&
        !are_alike(build->command, build->own.build)) {
        build->command = registry_text(texts, span_of(build->own.build));
        notes_add(notes, (struct note){build->label, "it was built as its own ini file says",
                                       build->command, false});
    }
    if (agenda->has_own_lists)
        note_other_commands(agenda, build, notes);
    else
        config_free(&build->own);
}

bool build_make(const struct build *build, struct workspace *workspace, bool *is_built,
                struct error *err)
{
    struct command_result result = {.has_succeeded = access(build->directory, X_OK) == 0};
    struct target target = {.shell_line = build->command, .directory = build->directory};
    if (!result.has_succeeded) {
        job_say("%s lacks the directory in which the commands run", build->label);
    } else if (build->command) {
        job_say("building %s", build->label);
        if (!workspace_run(workspace, target, 0, &result, err))
            return false;
        if (!result.has_succeeded) {
            job_say("%s: %s", build->command, result.cause.text);
            workspace_show_log(workspace);
        }
    }
    *is_built = result.has_succeeded;
    return true;
}

void build_free(struct build *build)
{
    config_free(&build->own);
}

bool build_lacks(const struct build *build, const struct build *other, const char *benchmark)
{
    return build->own.benchmarks.count && !config_find(&build->own, benchmark) &&
           config_find(&other->own, benchmark);
}

static void note_extra_options(const struct option_values *options,
                               const struct option_values *others, struct note note,
                               struct notes *notes)
{
    for (size_t i = 0; i < options->count; i++) {
        struct option_value option = options->items[i];
        bool is_shared = false;
        for (size_t j = 0; j < others->count; j++)
            is_shared |= are_alike(option.name, others->items[j].name) &&
                         are_alike(option.value, others->items[j].value);
        note.quote = registry_format(&notes->texts, "%s = %s", option.name, option.value);
        if (!is_shared)
            notes_add(notes, note);
    }
}

static void note_options(const char *benchmark, const struct option_values *base,
                         const struct option_values *head, struct notes *notes)
{
    note_extra_options(base, head,
                       (struct note){.subject = benchmark, .text = "the change removes an option"},
                       notes);
    note_extra_options(head, base,
                       (struct note){.subject = benchmark, .text = "the change sets an option"},
                       notes);
}

void builds_note_options(const struct build *base, const struct build *head, struct notes *notes)
{
    if (!base->own.benchmarks.count || !head->own.benchmarks.count)
        return;
    note_options(NULL, &base->own.options, &head->own.options, notes);
    for (size_t i = 0; i < head->own.benchmarks.count; i++) {
        const struct config_benchmark *after = &head->own.benchmarks.items[i],
                                      *before = config_find(&base->own, after->name);
        if (before)
            note_options(after->name, &before->options, &after->options, notes);
    }
}
