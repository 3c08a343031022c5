#include "src/cli/commits/agenda.h"

#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/path.h"
#include "aggregate/base/suggestion.h"
#include "src/cli/commits/scopes.h"
#include "src/git/repository.h"

/* An edit that is not committed yet is there to be tried out. Otherwise what happens to be checked
 * out should have no say in the comparison of other commits. */
static bool is_edited(const struct git *git, const char *name)
{
    struct error ignored;
    const char *now = git_line(git, WORDS("hash-object", "--", name), &ignored),
               *committed = git_line(
                   git,
                   WORDS("rev-parse", "--verify", registry_format(git->texts, "HEAD:%s", name)),
                   &ignored);
    return now && now != committed;
}

/* Leaves the agenda's directory NULL if there is no file in `at`. */
static bool try_directory(struct agenda *agenda, const struct git *git, const char *at,
                          const char *commit, struct error *err)
{
    const char *name = registry_format(git->texts, "%s" CONFIG_FILE, at),
               *directory = registry_format(git->texts, "%s/%s", git->work_tree, at),
               *path = registry_format(git->texts, "%s" CONFIG_FILE, directory);
    struct buffer text = {0};
    bool ok = true;
    if (!is_edited(git, name) && repository_read_file(git, commit, name, &text)) {
        agenda->directory = at;
        ok = config_parse(&agenda->config, buffer_span(&text), directory, err) ||
             fail_within(err, "%s of commit %.12s", name, commit);
    } else if (access(path, F_OK) == 0) {
        agenda->directory = at;
        ok = config_read(&agenda->config, path, directory, err) || fail_within(err, "%s", name);
    }
    buffer_free(&text);
    return ok;
}

static bool find_file(struct agenda *agenda, const struct workspace *workspace, const char *commit,
                      struct error *err)
{
    for (struct span at = span_of(workspace->prefix);; at.size -= span_basename(at).size) {
        if (!try_directory(agenda, &workspace->git, registry_text(workspace->git.texts, at), commit,
                           err))
            return false;
        if (agenda->directory || !span_take_suffix(&at, "/"))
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
    return config_read(&agenda->config, path, directory, err) || fail_within(err, "%s", path);
}

bool agenda_load(struct agenda *agenda, const struct workspace *workspace, const char *commit,
                 struct error *err)
{
    const struct suite_options *options = &workspace->job->settings->suite;
    bool searches = !options->config && !(options->build && options->benchmarks.count);
    *agenda = (struct agenda){0};
    if ((options->config && !read_named_file(agenda, options->config, err)) ||
        (searches && !find_file(agenda, workspace, commit, err)))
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
