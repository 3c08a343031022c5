#include "src/cli/commits/agenda.h"

#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/path.h"
#include "aggregate/base/suggestion.h"
#include "src/cli/commits/scopes.h"
#include "src/git/repository.h"

static bool read_file(struct config *config, const char *path, const char *directory,
                      struct error *err)
{
    struct mapped_file file = {0};
    bool ok =
        mapped_file_open(&file, path, err) && config_parse(config, file.bytes, directory, err);
    mapped_file_close(&file);
    return ok;
}

/* From "a/b/" to "a/", and from that to "". */
static const char *parent_of(const char *directory, struct registry *texts)
{
    struct span path = span_of(directory);
    span_take_suffix(&path, "/");
    return registry_text(texts, span_head(path, path.size - span_basename(path).size));
}

/* With a `commit` it looks there, and else in the working tree. Leaves the directory NULL if it
 * finds no file. */
static bool find_file(struct agenda *agenda, const struct workspace *workspace, const char *commit,
                      struct error *err)
{
    const struct git *git = &workspace->git;
    for (const char *at = workspace->prefix;; at = parent_of(at, git->texts)) {
        const char *name = registry_format(git->texts, "%s" CONFIG_FILE, at),
                   *directory = registry_format(git->texts, "%s/%s", git->work_tree, at),
                   *path = registry_format(git->texts, "%s" CONFIG_FILE, directory);
        struct buffer text = {0};
        if (commit ? repository_read_file(git, commit, name, &text) : access(path, F_OK) == 0) {
            bool ok = commit ? config_parse(&agenda->config, buffer_span(&text), directory, err)
                             : read_file(&agenda->config, path, directory, err);
            buffer_free(&text);
            agenda->directory = at;
            return ok ||
                   fail_within(err, "%.12s%s%s", commit ? commit : "", commit ? ":" : "", name);
        }
        buffer_free(&text);
        if (!at[0])
            return true;
    }
}

static bool replace_benchmarks(struct config *config, const struct text_list *given,
                               struct error *err)
{
    while (config->benchmarks.count)
        free(config->benchmarks.items[--config->benchmarks.count].options.items);
    for (size_t i = 0; i < given->count; i++) {
        struct span command = span_of(given->items[i]), name = span_trim(span_split(&command, '='));
        if (!name.size || !span_trim(command).size)
            return fail(err, "--bench: '%s' is not of the form NAME=CMD", given->items[i]);
        struct config_benchmark benchmark = {registry_text(&config->texts, name), command.at, {0}};
        if (config_find(config, benchmark.name))
            return fail(err, "--bench: there are two benchmarks named '%s'", benchmark.name);
        ARRAY_PUSH(config->benchmarks, benchmark);
    }
    return true;
}

static bool read_named_file(struct agenda *agenda, const char *path, struct error *err)
{
    const char *directory = registry_text(&agenda->config.texts, path_directory(span_of(path)));
    return read_file(&agenda->config, path, directory, err) || fail_within(err, "%s", path);
}

bool agenda_load(struct agenda *agenda, const struct workspace *workspace, const char *commit,
                 struct error *err)
{
    const struct suite_options *options = &workspace->job->settings->suite;
    bool searches = !options->config && !(options->build && options->benchmarks.count);
    *agenda = (struct agenda){0};
    if ((options->config && !read_named_file(agenda, options->config, err)) ||
        (searches && !find_file(agenda, workspace, NULL, err)) ||
        (searches && !agenda->directory && !find_file(agenda, workspace, commit, err)))
        return false;
    bool is_found = agenda->directory;
    agenda->has_own_builds = is_found && !options->build;
    agenda->has_own_lists = is_found && !options->benchmarks.count;
    if (!is_found)
        agenda->directory = workspace->prefix;
    if (options->build)
        agenda->config.build = options->build;
    if (options->benchmarks.count)
        return replace_benchmarks(&agenda->config, &options->benchmarks, err);
    if (!is_found && !options->config)
        return fail(err,
                    "there is no " CONFIG_FILE " here or above; write one, or give --build CMD "
                    "and --bench NAME=CMD");
    return agenda->config.benchmarks.count ||
           fail(err, "%s has no benchmark; add a section such as [bench parse], with a command",
                options->config ? options->config : CONFIG_FILE);
}

void agenda_free(struct agenda *agenda)
{
    config_free(&agenda->config);
}

static bool pick(struct suite *suite, struct span name, struct error *err)
{
    struct benchmark *found = suite_find(suite, registry_text(&suite->texts, name));
    if (found) {
        found->state = BENCHMARK_COMPARED;
        return true;
    }
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < suite->benchmarks.count; i++)
        suggestion_consider(&suggestion, suite->benchmarks.items[i].name);
    return fail(err, "--only: there is no benchmark '%.*s'%s", SPAN_QUOTED(name),
                suggestion_phrase(&suggestion, ""));
}

/* A name may itself have a comma. */
static bool pick_list(struct suite *suite, const char *list, struct error *err)
{
    struct span rest = span_of(list);
    if (!rest.size || suite_find(suite, list))
        return pick(suite, rest, err);
    while (rest.size)
        if (!pick(suite, span_trim(span_split(&rest, ',')), err))
            return false;
    return true;
}

bool agenda_fill_suite(const struct agenda *agenda, const struct settings *settings,
                       struct suite *suite, struct error *err)
{
    const struct config *config = &agenda->config;
    const struct text_list *only = &settings->suite.only;
    scope_add_options(&suite->options, &config->options);
    scope_add_options(&suite->options, &settings->given);
    for (size_t i = 0; i < config->benchmarks.count; i++) {
        struct benchmark benchmark = {.name = config->benchmarks.items[i].name,
                                      .state =
                                          only->count ? BENCHMARK_LEFT_OUT : BENCHMARK_COMPARED};
        scope_add_options(&benchmark.options, &config->options);
        scope_add_options(&benchmark.options, &config->benchmarks.items[i].options);
        scope_add_options(&benchmark.options, &settings->given);
        ARRAY_PUSH(suite->benchmarks, benchmark);
    }
    for (size_t i = 0; i < only->count; i++)
        if (!pick_list(suite, only->items[i], err))
            return false;
    return true;
}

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

void agenda_plan_build(const struct agenda *agenda, struct build *build, struct registry *texts,
                       struct notes *notes)
{
    build->directory =
        registry_format(texts, "%s/%s", build->checkout.directory, agenda->directory);
    build->command = agenda->config.build;
    const char *path = registry_format(texts, "%s" CONFIG_FILE, build->directory);
    struct error cause;
    if ((!agenda->has_own_builds && !agenda->has_own_lists) || access(path, F_OK) != 0)
        return;
    if (!read_file(&build->own, path, NULL, &cause)) {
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
