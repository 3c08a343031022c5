#include "src/cli/commits/bisecting.h"

#include <stdlib.h>

#include "render/commits/bisection.h"
#include "render/common/figures.h"
#include "src/cli/bundle.h"
#include "src/cli/commits/bisector.h"
#include "src/git/repository.h"

static bool find_line(struct bisector *bisector, struct error *err)
{
    const struct git *git = &bisector->workspace.git;
    const struct text_list *inputs = &bisector->workspace.job->settings->inputs;
    const char *names[SIDES] = {inputs->items[BASE],
                                inputs->count > HEAD ? inputs->items[HEAD] : "HEAD"};
    const char *good = repository_resolve(git, names[BASE], err),
               *bad = good ? repository_resolve(git, names[HEAD], err) : NULL;
    if (!bad)
        return false;
    if (repository_lacks_history(git, good, bad))
        return fail(err, "this clone is shallow, and lacks commits of the range; get them "
                         "with: " MEND_SHALLOW_CLONE);
    if (good == bad || !repository_is_ancestor(git, good, bad))
        return fail(err, "'%s' must be an earlier commit on the way to '%s'", names[BASE],
                    names[HEAD]);
    const char *start = repository_line_start(git, good, bad);
    if (start != good)
        return fail(
            err,
            "'%s' came in by a merge, and bisect follows first parents; start from a commit "
            "that 'git log --first-parent' shows%s%.12s",
            names[BASE], start ? ", such as " : "", start ? start : "");
    return line_extend(&bisector->line, git, registry_format(git->texts, "%s^!", good), err) &&
           line_extend(&bisector->line, git, registry_format(git->texts, "%s..%s", good, bad), err);
}

/* The stash is for one range, built and measured in one way. */
static bool open_stash(struct bisector *bisector, struct error *err)
{
    const struct git *git = &bisector->workspace.git;
    const struct agenda *agenda = &bisector->agenda;
    const struct suite *suite = &bisector->results.suite;
    struct buffer facts = {0};
    buffer_printf(&facts, "%s\n%s\n%s\n%s\n%d %s\n", git->git_directory, bisector->line.items[0].id,
                  bisector->line.items[bisector->line.count - 1].id, agenda->directory,
                  agenda->has_own_builds, agenda->config.build ? agenda->config.build : "");
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        const struct option_values *options = &suite->benchmarks.items[i].options;
        buffer_printf(&facts, "%s\n", agenda->config.benchmarks.items[i].command);
        for (const struct option_value *at = options->items; at < options->items + options->count;
             at++)
            buffer_printf(&facts, "%s=%s\n", at->name, at->value ? at->value : "");
    }
    const char *key = repository_hash(git, buffer_span(&facts), err);
    buffer_free(&facts);
    return key && stash_open(&bisector->stash, key, git->texts, err);
}

/* The first commit that can run the benchmark, if all after it can; or else the last commit. */
static bool find_first(struct bisector *bisector, size_t *first, struct error *err)
{
    bool runs;
    *first = bisector->line.count - 1;
    if (!bisector_try_benchmark(bisector, *first, &runs, err))
        return false;
    for (size_t low = 0, end = runs ? *first : 0; low < end;) {
        size_t commit = low ? low + (end - low) / 2 : 0;
        if (!bisector_try_benchmark(bisector, commit, &runs, err))
            return false;
        if (runs)
            end = *first = commit;
        else
            low = commit + 1;
    }
    return true;
}

static bool search(struct bisector *bisector, struct error *err)
{
    struct bisection *bisection = &bisector->bisection;
    struct note note = {.subject = bisector->benchmark->name, .is_warning = true};
    size_t first, last = bisection->count - 1;
    struct measurement whole;
    bool is_measured = false;
    if (!find_first(bisector, &first, err) ||
        (first < last &&
         !bisector_measure(bisector, first, last, first, &whole, &is_measured, err)))
        return false;
    note.text =
        is_measured
            ? "it was searched only from the first commit that can run it"
            : "it was not searched, since it does not run in the last commit and an earlier one";
    note.quote = is_measured ? bisector->builds[first].label : NULL;
    if (first || !is_measured)
        notes_add(&bisection->notes, note);
    return !is_measured || bisection_search(bisection, first, &whole,
                                            &(struct measurer){bisector_measure, bisector}, err);
}

static bool search_all(struct bisector *bisector, struct error *err)
{
    const struct suite *suite = &bisector->results.suite;
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        bisector->benchmark = &suite->benchmarks.items[i];
        if (bisector->benchmark->state == BENCHMARK_COMPARED && !search(bisector, err))
            return false;
    }
    if (bisector->bisection.comparisons)
        return true;
    bisector->workspace.job->status = EXIT_COMMAND_FAILED;
    return fail(err, "no benchmark runs in the last commit and an earlier one");
}

static bool prepare(struct bisector *bisector, struct error *err)
{
    const struct settings *settings = bisector->workspace.job->settings;
    const struct line *line = &bisector->line;
    if (!find_line(bisector, err) ||
        !agenda_load(&bisector->agenda, &bisector->workspace, line->items[line->count - 1].id,
                     err) ||
        !agenda_fill_suite(&bisector->agenda, settings, &bisector->results.suite, err) ||
        !results_open(&bisector->results, err) || !open_stash(bisector, err))
        return false;
    bisector->builds = alloc_zeroed(line->count, sizeof *bisector->builds);
    bisector->bisection = (struct bisection){
        .commits = line->items, .count = line->count, .parts = settings->suite.parts};
    workspace_note_search_paths(&bisector->workspace, &bisector->bisection.notes);
    if (bisector->stash.measurements.count)
        job_say("going on from %s that were made before",
                figure_of(bisector->stash.measurements.count, "comparison").text);
    return true;
}

static void write_json(const struct bundle *bundle, struct json *json)
{
    bisection_write_json(bundle->document.bisection, json);
}

static bool publish(struct bisector *bisector, struct error *err)
{
    static const struct bundle_file files[] = {{OUTPUT_MARKDOWN, "bisect.md"},
                                               {OUTPUT_HTML, "index.html"},
                                               {OUTPUT_JSON, "bisect.json"},
                                               {0}};
    const struct bisection *bisection = &bisector->bisection;
    struct job *job = bisector->workspace.job, writer = {.settings = &bisector->results.settings};
    struct report_options options = bundle_options(&writer);
    struct bundle bundle = {
        .job = &writer,
        .files = files,
        .document = bisection_document(bisection, &options, &writer.settings->templates),
        .write_json = write_json};
    bool ok = bundle_write(&bundle, job->settings->output, job->settings->format, err);
    registry_free(&writer.texts);
    notes_add_all(&job->notes, &bisection->notes);
    if (writer.settings->gate && (bisection_count_slower(bisection, DISCOVERY_CHANGE) ||
                                  bisection_count_slower(bisection, DISCOVERY_CREEP)))
        job->status = EXIT_GATE_FAILED;
    return ok;
}

bool bisecting_run(struct job *job, struct error *err)
{
    struct bisector bisector = {.results.job = job};
    bool ok = workspace_open(&bisector.workspace, job, err) && prepare(&bisector, err) &&
              search_all(&bisector, err);
    workspace_close(&bisector.workspace);
    ok = ok && !job->signal && publish(&bisector, err);
    bool may_go_on = !ok && (job->signal || bisector.stash.measurements.count);
    if (may_go_on && bisector.stash.path)
        job_say("the same command goes on from here; or to give up, remove %s",
                bisector.stash.path);
    stash_close(&bisector.stash, !may_go_on);
    for (size_t i = 0; bisector.builds && i < bisector.line.count; i++)
        build_free(&bisector.builds[i]);
    free(bisector.builds);
    bisection_free(&bisector.bisection);
    results_free(&bisector.results);
    agenda_free(&bisector.agenda);
    free(bisector.line.items);
    return ok;
}
