#include "src/cli/commits/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "render/common/escape.h"
#include "src/cli/commits/scopes.h"
#include "src/cli/options.h"
#include "src/cli/record_runs.h"

bool trial_open(struct trial *trial, struct benchmark *benchmark, size_t comparisons,
                struct error *err)
{
    *trial = (struct trial){.benchmark = benchmark,
                            .job = {.settings = &trial->settings, .benchmark = benchmark->name}};
    bool ok = options_apply(&BENCHMARK_COMMAND, benchmark->options.items, benchmark->options.count,
                            &trial->settings, err);
    trial->settings.compare.comparisons = comparisons;
    trial->settings.input.symbols.cache = symbol_cache_new();
    return ok || fail_within(err, "%s", benchmark->name);
}

void trial_close(struct trial *trial)
{
    if (trial->is_judged)
        judgement_free(&trial->judgement);
    trial->benchmark->comparison = NULL;
    buffer_free(&trial->graph);
    symbol_cache_free(trial->settings.input.symbols.cache);
    notes_free(&trial->job.notes);
    registry_free(&trial->job.texts);
    options_free(&trial->settings);
}

const char *trial_folder(struct trial *trial, enum side side)
{
    struct buffer name = {0};
    escape_url(&name, span_of(trial->benchmark->name), "");
    const char *folder = registry_format(&trial->job.texts, "bench-%s/%s", buffer_text(&name),
                                         side == BASE ? "base" : "head");
    buffer_free(&name);
    return folder;
}

/* The saved runs have their symbols, so those of the binaries need not take up memory afterwards.
 */
bool trial_record(struct trial *trial, struct workspace *workspace, const char *command,
                  const struct build *const builds[SIDES], struct error *err)
{
    struct settings *settings = &trial->settings;
    struct target targets[SIDES];
    struct run_folder folders[SIDES];
    for (enum side side = BASE; side < SIDES; side++) {
        targets[side] =
            (struct target){.shell_line = command, .directory = builds[side]->directory};
        folders[side] =
            (struct run_folder){.directory = workspace_path(workspace, trial_folder(trial, side))};
    }
    settings->output = trial->home = workspace->scratch.path;
    settings->record.log = workspace->log;
    bool ok = runs_record(&trial->job, targets, folders, SIDES, err);
    for (enum side side = BASE; side < SIDES; side++) {
        trial->failures[side] = folders[side].failure;
        free(folders[side].saved.items);
    }
    symbol_cache_free(settings->input.symbols.cache);
    settings->input.symbols.cache = symbol_cache_new();
    trial->job.status = EXIT_OK;
    workspace->job->signal = trial->job.signal;
    return ok || (!trial->job.signal && trial_has_failed(trial));
}

/* They are read from within their home, so that the outputs name them as they lie in any folder. */
static bool judge_at_home(struct trial *trial, struct error *err)
{
    const char *folders[SIDES] = {trial_folder(trial, BASE), trial_folder(trial, HEAD)};
    const struct text_list sides[SIDES] = {{&folders[BASE], 1, 1}, {&folders[HEAD], 1, 1}};
    int here = open(".", O_PATH | O_CLOEXEC);
    bool ok = (here >= 0 && chdir(trial->home) == 0) || fail(err, "%s", strerror(errno));
    trial->is_judged = ok && judgement_make(&trial->judgement, &trial->job, sides, err);
    ok = trial->is_judged;
    if (here >= 0 && fchdir(here) != 0)
        ok = fail(err, "%s", strerror(errno));
    close(here);
    return ok || fail_within(err, "%s", trial->home);
}

bool trial_judge(struct trial *trial, const char *const labels[SIDES],
                 const struct change_set *changes, struct error *err)
{
    struct benchmark *benchmark = trial->benchmark;
    struct judgement *judgement = &trial->judgement;
    memcpy(trial->settings.labels, labels, sizeof trial->settings.labels);
    if (!judge_at_home(trial, err))
        return false;
    const char *stray = changes ? touching_find_stray(changes, &judgement->runs) : NULL;
    if (stray)
        notes_add(
            changes->notes,
            (struct note){benchmark->name,
                          "both sides ran code from your working tree, in which no change can show",
                          stray, true});
    if (changes) {
        sources_free(&benchmark->sources);
        touching_find(changes, &judgement->runs, &trial->job.texts, &benchmark->sources);
    }
    sources_explain(&benchmark->sources, &judgement->comparison);
    notes_add_all(&judgement->notes, &trial->job.notes);
    benchmark->comparison = &judgement->comparison;
    benchmark->checks = &judgement->checks;
    benchmark->notes = &judgement->notes;
    return true;
}
