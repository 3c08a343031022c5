#include "src/cli/commits/bisector.h"

#include <math.h>

#include "render/commits/steps.h"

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

/* A search takes minutes, so each comparison says what it found. */
static void say_result(const struct measurement *result)
{
    struct step step = result->step;
    double total =
        measurement_percent(result, MEASURE_TOTAL, growth(result->measures[MEASURE_TOTAL]));
    if (step.exists && step.measure == MEASURE_TOTAL && step.function)
        job_say("%s changed by %+.1f%% there in one function, and by %+.1f%% in total",
                result->benchmark, step.percent, total);
    else if (step.exists)
        job_say("%s changed by %s there", result->benchmark,
                step_size(step, result->threshold).text);
    else if (result->outcome == OUTCOME_INCONCLUSIVE)
        job_say("%s was too noisy to tell there", result->benchmark);
    else
        job_say("%s did not change by %g%% there", result->benchmark, result->threshold);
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
        say_result(&result);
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
    bool ok = trial_open(&trial, bisector->benchmark, comparisons_of(bisector), err);
    trial.settings.record.is_repeat = bisector->last_recorded == bisector->benchmark;
    bisector->last_recorded = bisector->benchmark;
    ok = ok && trial_record(&trial, &bisector->workspace,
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

bool bisector_measure(void *context, size_t from, size_t to, size_t candidate,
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

bool bisector_try_benchmark(struct bisector *bisector, size_t commit, bool *runs, struct error *err)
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
