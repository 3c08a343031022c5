#include "src/cli/commits/results.h"

#include <stdlib.h>
#include <unistd.h>

#include "aggregate/statistics/sequence.h"
#include "render/commits/suite.h"
#include "render/store/manifest.h"
#include "src/cli/advice.h"
#include "src/cli/bundle.h"
#include "src/cli/commits/scopes.h"
#include "src/cli/options.h"
#include "src/cli/output.h"
#include "src/cli/record_runs.h"

static const struct bundle_file FILES[] = {
    {OUTPUT_MARKDOWN, "diff.md"},
    {OUTPUT_HTML, "index.html"},
    {OUTPUT_JSON, "diff.json"},
    {OUTPUT_JUNIT, "junit.xml"},
    {0},
};

bool results_open(struct results *results, struct error *err)
{
    struct suite *suite = &results->suite;
    size_t count = suite->benchmarks.count,
           comparisons = count - suite_count(suite, BENCHMARK_GONE);
    bool ok = options_apply(&BENCHMARK_COMMAND, suite->options.items, suite->options.count,
                            &results->settings, err);
    results->trials = alloc_zeroed(count, sizeof *results->trials);
    for (size_t i = 0; ok && i < count; i++, results->trial_count++)
        ok = trial_open(&results->trials[i], &suite->benchmarks.items[i], comparisons, err);
    for (enum side side = BASE; side < SIDES; side++)
        if (results->settings.labels[side])
            suite->labels[side] = results->settings.labels[side];
    return ok;
}

void results_free(struct results *results)
{
    for (size_t i = 0; i < results->trial_count; i++)
        trial_close(&results->trials[i]);
    free(results->trials);
    options_free(&results->settings);
    suite_free(&results->suite);
}

/* What the home lacks is removed, since a run of an earlier result would pass for one of this. */
static bool copy_run(struct trial *trial, const char *folder, const char *name, struct error *err)
{
    struct registry *texts = &trial->job.texts;
    const char *from = registry_format(texts, "%s/%s", trial->home ? trial->home : "", name),
               *to = registry_format(texts, "%s/%s", folder, name);
    if (!trial->is_judged || access(from, F_OK) != 0) {
        unlink(to);
        return true;
    }
    struct mapped_file file = {0};
    struct buffer contents = {0};
    if (!mapped_file_open(&file, from, err))
        return fail_within(err, "%s", from);
    buffer_add_span(&contents, file.bytes);
    mapped_file_close(&file);
    return output_write(to, &contents, err);
}

static bool copy_side(struct trial *trial, enum side side, const char *folder, struct error *err)
{
    struct registry *texts = &trial->job.texts;
    const char *runs = trial_folder(trial, side);
    if (trial->is_judged &&
        !output_make_directory(registry_format(texts, "%s/%s", folder, runs), err))
        return false;
    for (size_t i = 1; i <= MOST_PAIRS; i++)
        if (!copy_run(trial, folder, registry_format(texts, "%s/" RUN_FILE, runs, i), err))
            return false;
    return copy_run(trial, folder, registry_format(texts, "%s/" WAITS_FILE, runs), err);
}

/* The manifest is written last, so that a folder that has one is whole. */
bool results_save_runs(struct results *results, struct error *err)
{
    const char *folder = results->job->settings->suite.folder;
    if (!folder)
        return true;
    const char *path = registry_format(&results->job->texts, "%s/" MANIFEST_FILE, folder);
    unlink(path);
    for (size_t i = 0; i < results->trial_count; i++)
        if (!copy_side(&results->trials[i], BASE, folder, err) ||
            !copy_side(&results->trials[i], HEAD, folder, err))
            return false;
    struct buffer manifest = {0};
    manifest_write(&results->suite, scope_is_portable, &manifest);
    return output_write(path, &manifest, err);
}

static bool draw_graphs(struct results *results, struct error *err)
{
    for (size_t i = 0; i < results->trial_count; i++) {
        struct trial *trial = &results->trials[i];
        struct svg svg = {.bytes = &trial->graph};
        if (!trial->is_judged || !trial->judgement.comparison.table.view.total.weight)
            continue;
        trial->settings.graph.title = trial->benchmark->name;
        const struct comparison *comparison = &trial->judgement.comparison;
        struct graph_options options = bundle_page_options(&trial->settings);
        /* They share the page with its text, and escaping for a frame makes them longer. */
        options.max_size = options.max_size / 2 / results->trial_count;
        struct explorer explorer = {
            .options = &options, .templates = &trial->settings.templates, .out = &trial->graph};
        struct graph_options svg_options = bundle_svg_options(&trial->settings, options.max_size);
        bool is_explored = explorer_is_possible(&options, explorer.templates) &&
                           explorer_write_comparison(&explorer, comparison);
        if (!is_explored &&
            !svg_write_comparison(comparison, &svg_options, explorer.templates, &svg, err))
            return false;
        if (explorer.left_out[0])
            notes_add(&trial->judgement.notes, (struct note){.text = explorer.left_out});
        advise_on_graph(&svg, &trial->judgement.notes);
        trial->benchmark->graph = buffer_span(&trial->graph);
    }
    return true;
}

static void write_json(const struct bundle *bundle, struct json *json)
{
    suite_write_json(bundle->document.suite, json);
}

static bool render(const struct bundle *bundle, enum output_format format, struct buffer *out,
                   struct error *err)
{
    (void)err;
    const struct suite *suite = bundle->document.suite;
    if (format == OUTPUT_JUNIT)
        suite_write_junit(suite, out);
    else
        suite_write_annotations(suite, out);
    return true;
}

static const char *source_url_of(const struct results *results)
{
    const char *given = results->settings.report.source_url;
    struct span before, after;
    if (!given)
        return results->settings.redact ? NULL : results->suite.source_url;
    if (!span_split_last(span_of(given), "{commit}", &before, &after))
        return given;
    return registry_format(&results->job->texts, "%.*s%s%s", (int)before.size, before.at,
                           results->suite.commits[HEAD], after.at);
}

static bool write_outputs(struct results *results, struct error *err)
{
    const struct settings *given = results->job->settings;
    const char *folder = given->suite.folder;
    if ((folder || given->format == OUTPUT_HTML) && !draw_graphs(results, err))
        return false;
    struct job job = {.settings = &results->settings};
    struct report_options options = bundle_options(&job);
    options.source_url = source_url_of(results);
    struct bundle bundle = {
        .job = &job,
        .files = FILES,
        .document = suite_document(&results->suite, &options, &results->settings.templates),
        .notes = &results->suite.notes,
        .write_json = write_json,
        .render = render};
    bool ok = (!folder || bundle_write(&bundle, folder, OUTPUT_DIRECTORY, err)) &&
              bundle_write(&bundle, given->output, given->format, err);
    registry_free(&job.texts);
    return ok;
}

/* A suite that lacks a benchmark must not pass a gate for that reason. */
static void apply_gates(struct results *results, struct trial *trial)
{
    const struct benchmark *benchmark = trial->benchmark;
    const struct settings *settings = &results->settings;
    if (trial->is_judged) {
        judgement_apply_gates(&trial->judgement);
    } else if (benchmark->state == BENCHMARK_FAILED) {
        job_say_about(&trial->job, "%s", benchmark->reason ? benchmark->reason : "it failed");
        trial->job.status = EXIT_COMMAND_FAILED;
    } else if (benchmark->state == BENCHMARK_MISSING) {
        job_say_about(&trial->job, "none of the folders has its runs");
        if (settings->gate || settings->compare.gate_each || settings->input.collect.strict)
            trial->job.status = EXIT_GATE_FAILED;
    }
    if (trial->job.status > results->job->status)
        results->job->status = trial->job.status;
}

bool results_publish(struct results *results, struct error *err)
{
    if (!write_outputs(results, err))
        return false;
    job_print_notes(&results->suite.notes);
    for (size_t i = 0; i < results->trial_count; i++)
        apply_gates(results, &results->trials[i]);
    return true;
}
