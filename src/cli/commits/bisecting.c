#include "src/cli/commits/bisecting.h"

#include <math.h>
#include <stdlib.h>

#include "render/commits/bisection.h"
#include "render/commits/steps.h"
#include "src/cli/bundle.h"
#include "src/cli/commits/line.h"
#include "src/cli/commits/results.h"
#include "src/cli/commits/stash.h"
#include "src/git/repository.h"

struct bisector {
    struct workspace workspace;
    struct agenda agenda;
    struct results results; /* Only for the benchmarks and their options. */
    struct line line;
    struct build *builds; /* By commit. One has a directory once it is there. */
    struct stash stash;
    struct bisection bisection;
    struct benchmark *benchmark; /* That is being searched for. */
};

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

static void skip(struct bisection *bisection, size_t commit, const char *benchmark)
{
    for (size_t i = 0; i < bisection->skipped.count; i++)
        if (bisection->skipped.items[i].commit == commit && !bisection->skipped.items[i].benchmark)
            return;
    ARRAY_PUSH(bisection->skipped, (struct skipped_commit){commit, benchmark});
}

/* The ends must build, so their failure is not stored: the user will mend it, and try again. */
static bool build_anew(struct bisector *bisector, size_t commit, bool *is_built, struct error *err)
{
    struct build *build = &bisector->builds[commit];
    const char *id = build->checkout.commit;
    bisector->bisection.builds++;
    if (!build_make(build, &bisector->workspace, is_built, err))
        return false;
    if (*is_built)
        return stash_set_build_state(&bisector->stash, id, BUILD_DONE, err);
    scratch_remove(build->checkout.directory);
    if (commit && commit + 1 < bisector->line.count)
        return stash_set_build_state(&bisector->stash, id, BUILD_BROKEN, err);
    bisector->workspace.job->status = EXIT_COMMAND_FAILED;
    return fail(err, "%s does not build, and both ends of the range must", build->label);
}

static bool get_build(struct bisector *bisector, size_t commit, bool *is_built, struct error *err)
{
    const struct git *git = &bisector->workspace.git;
    struct build *build = &bisector->builds[commit];
    const char *id = bisector->line.items[commit].id;
    enum build_state state = stash_build_state(&bisector->stash, id);
    *is_built = state == BUILD_DONE;
    if (state == BUILD_BROKEN || build->directory)
        return true;
    build->label = registry_text(git->texts, span_of(commit_short(id).text));
    build->checkout =
        (struct checkout){.directory = stash_directory(&bisector->stash, id), .commit = id};
    if (state == BUILD_NOT_TRIED) {
        scratch_remove(build->checkout.directory);
        if (!checkout_make(git, &build->checkout, err))
            return fail_within(err, "%s", build->label);
    }
    build_plan(build, &bisector->agenda, git->texts, &bisector->bisection.notes);
    return *is_built || build_anew(bisector, commit, is_built, err);
}

/* All comparisons of a bisection share the chance of a false alarm. This is about as many as it
 * takes to find one change in each benchmark. */
static size_t comparisons_of(const struct bisector *bisector)
{
    size_t commits = bisector->line.count - 1, parts = bisector->bisection.parts;
    return suite_count(&bisector->results.suite, BENCHMARK_COMPARED) * 2 *
           ((parts < commits ? parts : commits) + (size_t)log2((double)commits));
}

static bool judge(struct bisector *bisector, struct trial *trial, const struct build *const *builds,
                  struct error *err)
{
    const struct git *git = &bisector->workspace.git;
    struct change_set changes = {.checkouts = {&builds[BASE]->checkout, &builds[HEAD]->checkout},
                                 .notes = &bisector->bisection.notes};
    bool ok = change_set_find(&changes, git, err) &&
              trial_judge(trial, WORDS(builds[BASE]->label, builds[HEAD]->label), &changes, err);
    if (ok) {
        struct measurement result = measurement_of(&trial->judgement.comparison, git->texts);
        result.benchmark = trial->benchmark->name;
        for (enum side side = BASE; side < SIDES; side++)
            result.commits[side] = builds[side]->checkout.commit;
        ok = stash_add(&bisector->stash, &result, err);
    }
    change_set_free(&changes);
    return ok;
}

/* Adds the measurement to the stash, unless the benchmark fails on the side `may_fail`. */
static bool compare_builds(struct bisector *bisector, const struct build *const *builds,
                           enum side may_fail, struct error *err)
{
    const char *name = bisector->benchmark->name;
    struct trial trial;
    job_say("measuring %s, from %s to %s", name, builds[BASE]->label, builds[HEAD]->label);
    bool ok = trial_open(&trial, bisector->benchmark, comparisons_of(bisector), err) &&
              trial_record(&trial, &bisector->workspace,
                           config_find(&bisector->agenda.config, name)->command, builds, err);
    if (ok && trial_has_failed(&trial)) {
        error_prefix(err, "%s: in %s", name, builds[trial.failures[BASE] ? BASE : HEAD]->label);
        if ((ok = trial.failures[may_fail]))
            job_say("%s", err->text);
        else
            bisector->workspace.job->status = EXIT_COMMAND_FAILED;
        workspace_show_log(&bisector->workspace);
    } else if (ok) {
        ok = judge(bisector, &trial, builds, err);
    }
    trial_close(&trial);
    return ok;
}

static bool measure(void *context, size_t from, size_t to, size_t candidate,
                    struct measurement *result, bool *is_measured, struct error *err)
{
    struct bisector *bisector = context;
    const struct build *builds[SIDES] = {&bisector->builds[from], &bisector->builds[to]};
    const char *name = bisector->benchmark->name, *base = bisector->line.items[from].id,
               *head = bisector->line.items[to].id;
    enum side side = candidate == from ? BASE : HEAD;
    bool is_built = true, is_other_built;
    if (!stash_find(&bisector->stash, name, base, head) &&
        (!get_build(bisector, side == BASE ? to : from, &is_other_built, err) ||
         !get_build(bisector, candidate, &is_built, err) ||
         (is_built && !build_lacks(builds[side], builds[!side], name) &&
          !compare_builds(bisector, builds, side, err))))
        return false;
    const struct measurement *found = stash_find(&bisector->stash, name, base, head);
    *is_measured = found;
    if (found)
        *result = *found;
    else
        skip(&bisector->bisection, candidate, is_built ? name : NULL);
    return true;
}

static bool try_benchmark(struct bisector *bisector, size_t commit, bool *runs, struct error *err)
{
    const struct build *build = &bisector->builds[commit],
                       *last = &bisector->builds[bisector->line.count - 1];
    const struct suite *suite = &bisector->results.suite;
    const struct trial *trial =
        &bisector->results.trials[bisector->benchmark - suite->benchmarks.items];
    const char *name = bisector->benchmark->name;
    if (!get_build(bisector, commit, runs, err))
        return false;
    struct command_result result = {0};
    struct target target = {.shell_line = config_find(&bisector->agenda.config, name)->command,
                            .directory = build->directory};
    if (*runs && !build_lacks(build, last, name) &&
        !workspace_run(&bisector->workspace, target, trial->settings.record.timeout_ns, &result,
                       err))
        return false;
    *runs = result.has_succeeded;
    if (build == last && !*runs) {
        job_say("%s: in %s, %s: %s", name, build->label, target.shell_line, result.cause.text);
        workspace_show_log(&bisector->workspace);
    }
    return true;
}

/* The first commit that can run the benchmark, if all after it can; or else the last commit. */
static bool find_first(struct bisector *bisector, size_t *first, struct error *err)
{
    bool runs;
    *first = bisector->line.count - 1;
    if (!try_benchmark(bisector, *first, &runs, err))
        return false;
    for (size_t low = 0, end = runs ? *first : 0; low < end;) {
        size_t commit = low ? low + (end - low) / 2 : 0;
        if (!try_benchmark(bisector, commit, &runs, err))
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
        (first < last && !measure(bisector, first, last, first, &whole, &is_measured, err)))
        return false;
    note.text =
        is_measured
            ? "it was searched only from the first commit that can run it"
            : "it was not searched, since it does not run in the last commit and an earlier one";
    note.quote = is_measured ? bisector->builds[first].label : NULL;
    if (first || !is_measured)
        notes_add(&bisection->notes, note);
    return !is_measured ||
           bisection_search(bisection, first, &whole, &(struct measurer){measure, bisector}, err);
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

static void render(const struct bundle *bundle, enum output_format format, struct buffer *out)
{
    (void)format; /* Only JSON is left. */
    bisection_write_json(bundle->document.bisection, out);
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
        .render = render};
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
