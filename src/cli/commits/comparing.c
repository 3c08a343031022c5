#include "src/cli/commits/comparing.h"

#include "src/cli/commits/keeping.h"
#include "src/cli/commits/range.h"
#include "src/cli/commits/results.h"

struct comparer {
    struct workspace workspace;
    struct agenda agenda;
    struct results results;
    struct build builds[SIDES];
    struct change_set changes;
};

static void note_checkout(const struct build *build, struct notes *notes)
{
    const struct checkout *checkout = &build->checkout;
    if (checkout->absent)
        notes_add(notes, (struct note){checkout->absent, "this submodule was left empty",
                                       checkout->cause.text, true});
    if (checkout->untracked)
        notes_add(notes,
                  (struct note){.text = "the head has the working tree's untracked files too"});
}

/* The two directories have names of one length, so that a path in the program shifts no code. */
static bool check_out(struct comparer *comparer, struct error *err)
{
    struct workspace *workspace = &comparer->workspace;
    const struct settings *settings = workspace->job->settings;
    struct suite *suite = &comparer->results.suite;
    for (enum side side = BASE; side < SIDES; side++) {
        struct build *build = &comparer->builds[side];
        build->label = suite->labels[side];
        build->checkout = (struct checkout){
            .directory = workspace_path(workspace, side == BASE ? "base" : "head"),
            .commit = suite->commits[side],
            .is_snapshot = side >= settings->inputs.count && !settings->suite.keeps};
        if (!checkout_make(&workspace->git, &build->checkout, err))
            return fail_within(err, "%s", build->label);
        if (build->checkout.untracked)
            build->label = suite->labels[HEAD] = WORKING_TREE;
        note_checkout(build, &suite->notes);
        build_plan(build, &comparer->agenda, workspace->git.texts, &suite->notes);
        comparer->changes.checkouts[side] = &build->checkout;
    }
    if (!suite->edits[0] && !comparer->builds[HEAD].checkout.untracked &&
        strcmp(suite->commits[BASE], suite->commits[HEAD]) == 0)
        notes_add(&suite->notes, (struct note){.text = "the base and the head are the same commit",
                                               .is_warning = true});
    builds_note_options(&comparer->builds[BASE], &comparer->builds[HEAD], &suite->notes);
    workspace_note_search_paths(workspace, &suite->notes);
    comparer->changes.notes = &suite->notes;
    return change_set_find(&comparer->changes, &workspace->git, err);
}

/* A benchmark that was removed is told of, since it guards nothing any more. */
static void find_new_and_gone(struct comparer *comparer)
{
    const struct build *base = &comparer->builds[BASE], *head = &comparer->builds[HEAD];
    struct suite *suite = &comparer->results.suite;
    for (size_t i = 0; i < base->own.benchmarks.count; i++) {
        const char *name = base->own.benchmarks.items[i].name;
        struct benchmark *known = suite_find(suite, name);
        if (build_lacks(head, base, name) && known)
            known->state = BENCHMARK_GONE;
        else if (build_lacks(head, base, name))
            ARRAY_PUSH(suite->benchmarks,
                       (struct benchmark){.name = name, .state = BENCHMARK_GONE});
    }
    for (size_t i = 0; i < head->own.benchmarks.count; i++)
        if (!suite_find(suite, head->own.benchmarks.items[i].name))
            notes_add(&suite->notes,
                      (struct note){
                          head->own.benchmarks.items[i].name,
                          "it was not run, since the edited ini file in your working tree lacks it",
                          NULL, true});
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        struct benchmark *benchmark = &suite->benchmarks.items[i];
        if (benchmark->state == BENCHMARK_COMPARED && build_lacks(base, head, benchmark->name))
            benchmark->state = BENCHMARK_NEW;
    }
}

/* The head comes first, since it is the likelier to be broken. */
static bool build_both(struct comparer *comparer, struct error *err)
{
    for (size_t side = SIDES; side-- > 0;) {
        const struct build *build = &comparer->builds[side];
        bool is_built = true;
        if (side == BASE && !suite_count(&comparer->results.suite, BENCHMARK_COMPARED))
            break;
        if (!build_make(build, &comparer->workspace, &is_built, err))
            return false;
        if (!is_built) {
            comparer->workspace.job->status = EXIT_COMMAND_FAILED;
            return fail(err, "the %s, %s, does not build", side == BASE ? "base" : "head",
                        build->label);
        }
    }
    return true;
}

static void set_failed(struct comparer *comparer, struct benchmark *benchmark, enum side side,
                       const char *cause)
{
    benchmark->state = BENCHMARK_FAILED;
    benchmark->reason = registry_format(&comparer->results.suite.texts, "in the %s, %s",
                                        side == BASE ? "base" : "head", cause);
    workspace_show_log(&comparer->workspace);
}

static bool run_new(struct comparer *comparer, struct trial *trial, const char *command,
                    struct error *err)
{
    struct target target = {.shell_line = command, .directory = comparer->builds[HEAD].directory};
    struct command_result result;
    if (!workspace_run(&comparer->workspace, target, trial->settings.record.timeout_ns, &result,
                       err))
        return false;
    if (result.has_succeeded)
        trial->benchmark->head = result.measures;
    else
        set_failed(comparer, trial->benchmark, HEAD,
                   registry_format(&trial->job.texts, "%s: %s", command, result.cause.text));
    return true;
}

/* A base whose own file lists the benchmark should be able to run it. For any other, an error is
 * how it says that it knows no such thing. */
static void explain_failure(struct comparer *comparer, struct trial *trial, const char *cause)
{
    struct benchmark *benchmark = trial->benchmark;
    enum command_failure failure = trial->failures[BASE];
    if (failure == FAILURE_NOT_FOUND ||
        (failure == FAILURE_AT_ONCE &&
         !config_find(&comparer->builds[BASE].own, benchmark->name))) {
        benchmark->state = BENCHMARK_NEW;
        benchmark->reason =
            registry_format(&comparer->results.suite.texts, "in the base, %s", cause);
    } else {
        set_failed(comparer, benchmark, failure ? BASE : HEAD, cause);
    }
}

static bool measure(struct comparer *comparer, struct trial *trial, struct error *err)
{
    struct benchmark *benchmark = trial->benchmark;
    const struct build *builds[SIDES] = {&comparer->builds[BASE], &comparer->builds[HEAD]};
    if (benchmark->state != BENCHMARK_COMPARED && benchmark->state != BENCHMARK_NEW)
        return true;
    const char *command = config_find(&comparer->agenda.config, benchmark->name)->command;
    job_say("measuring %s", benchmark->name);
    if (benchmark->state == BENCHMARK_COMPARED) {
        if (!trial_record(trial, &comparer->workspace, command, builds, err))
            return fail_within(err, "%s", benchmark->name);
        if (!trial_has_failed(trial))
            return trial_judge(trial, comparer->results.suite.labels, &comparer->changes, err);
        explain_failure(comparer, trial, err->text);
    }
    return benchmark->state != BENCHMARK_NEW || run_new(comparer, trial, command, err);
}

static bool build_and_measure(struct comparer *comparer, struct error *err)
{
    struct results *results = &comparer->results;
    const struct settings *settings = results->job->settings;
    const struct git *git = &comparer->workspace.git;
    struct suite *suite = &results->suite;
    if (!range_resolve(&comparer->workspace, suite, err) ||
        (settings->suite.keeps && !keeping_check(git, suite, err)) ||
        !agenda_load(&comparer->agenda, &comparer->workspace, suite->commits[HEAD], err) ||
        !agenda_fill_suite(&comparer->agenda, settings, suite, err) ||
        !range_read(git, suite, err) || !check_out(comparer, err))
        return false;
    find_new_and_gone(comparer);
    if (!results_open(results, err) || !build_both(comparer, err))
        return false;
    for (size_t i = 0; i < results->trial_count; i++)
        if (!measure(comparer, &results->trials[i], err))
            return false;
    return results_save_runs(results, err);
}

bool comparing_run(struct job *job, struct error *err)
{
    struct comparer comparer = {.results.job = job};
    bool ok = workspace_open(&comparer.workspace, job, err) && build_and_measure(&comparer, err);
    workspace_close(&comparer.workspace);
    ok = ok && !job->signal && results_publish(&comparer.results, err) &&
         (!job->settings->suite.keeps ||
          keeping_store(&comparer.workspace.git, &comparer.results.suite, err));
    results_free(&comparer.results);
    change_set_free(&comparer.changes);
    build_free(&comparer.builds[BASE]);
    build_free(&comparer.builds[HEAD]);
    agenda_free(&comparer.agenda);
    return ok;
}
