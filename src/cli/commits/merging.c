#include "src/cli/commits/merging.h"

#include <stdlib.h>
#include <unistd.h>

#include "render/store/manifest.h"
#include "src/cli/commits/keeping.h"
#include "src/cli/commits/results.h"
#include "src/cli/commits/scopes.h"
#include "src/git/repository.h"

static bool is_same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* A job that failed leaves no manifest. Its shard stays empty, and the others still count. */
static bool read_shard(struct job *job, const char *folder, struct suite *shard, struct error *err)
{
    if (is_same_folder(folder, job->settings->suite.folder))
        return fail(err, "%s: this is an input, and writing the result there would destroy it",
                    folder);
    const char *path = registry_format(&job->texts, "%s/" MANIFEST_FILE, folder);
    struct mapped_file file = {0};
    if (!mapped_file_open(&file, path, err))
        return access(path, F_OK) != 0 || fail_within(err, "%s", path);
    bool ok = manifest_read(file.bytes, shard, err) || fail_within(err, "%s", path);
    mapped_file_close(&file);
    return ok;
}

/* A manifest may come from anywhere, so it gets no say in which files are read or written. */
static void settle_options(struct option_values *options, const struct option_values *given)
{
    size_t kept = 0;
    for (size_t i = 0; i < options->count; i++)
        if (scope_is_portable(options->items[i].name))
            options->items[kept++] = options->items[i];
    options->count = kept;
    scope_add_options(options, given);
}

static bool merge_shards(struct results *results, struct suite *shards, struct error *err)
{
    const struct settings *settings = results->job->settings;
    struct suite *suite = &results->suite;
    for (size_t i = 0; i < settings->inputs.count; i++) {
        const char *folder = settings->inputs.items[i];
        if (!read_shard(results->job, folder, &shards[i], err))
            return false;
        if (!shards[i].benchmarks.count)
            notes_add(&suite->notes,
                      (struct note){folder, "it has no result, and was left out", NULL, true});
        else if (!suite_merge(suite, &shards[i], err))
            return fail_within(err, "%s", folder);
    }
    if (!suite->benchmarks.count)
        return fail(err,
                    "%s: it has no " MANIFEST_FILE
                    ", so 'flamefold compare -o DIR' did not write it, or did not finish",
                    settings->inputs.items[0]);
    settle_options(&suite->options, &settings->given);
    for (size_t i = 0; i < suite->benchmarks.count; i++)
        settle_options(&suite->benchmarks.items[i].options, &settings->given);
    return results_open(results, err);
}

static bool judge_shards(struct results *results, const struct suite *shards, struct error *err)
{
    const struct text_list *folders = &results->job->settings->inputs;
    for (size_t i = 0; i < results->trial_count; i++) {
        struct trial *trial = &results->trials[i];
        for (size_t shard = 0; shard < folders->count; shard++) {
            const struct benchmark *there = suite_find(&shards[shard], trial->benchmark->name);
            if (there && there->state == BENCHMARK_COMPARED)
                trial->home = folders->items[shard];
        }
        if (trial->home && !trial_judge(trial, results->suite.labels, NULL, err))
            return false;
    }
    return true;
}

bool merging_run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct results results = {.job = job};
    struct suite *shards = alloc_zeroed(settings->inputs.count, sizeof *shards);
    struct git git = {.interrupt = -1, .texts = &job->texts};
    const char *prefix;
    bool keeps = settings->suite.keeps;
    bool ok = merge_shards(&results, shards, err) &&
              (!keeps ||
               (repository_open(&git, &prefix, err) && keeping_check(&git, &results.suite, err))) &&
              judge_shards(&results, shards, err) && results_save_runs(&results, err) &&
              results_publish(&results, err) &&
              (!keeps || keeping_store(&git, &results.suite, err));
    results_free(&results);
    for (size_t i = 0; i < settings->inputs.count; i++)
        suite_free(&shards[i]);
    free(shards);
    return ok;
}
