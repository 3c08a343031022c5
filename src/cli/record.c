/* The command `flamefold record`, which records one command, or records and compares two. */
#include <stdlib.h>

#include "src/cli/command.h"
#include "src/cli/compare.h"
#include "src/cli/record_runs.h"

enum { DEFAULT_RUNS = 5, MOST_RUNS = 1000 };

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
}

static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    struct record_options *record = &settings->record;
    const char *const *commands = record->commands;
    bool is_one = settings->inputs.count || record->attach;
    if (!recording_check_options(settings, err))
        return false;
    if (is_one ? commands[BASE] || commands[HEAD] : !commands[BASE] || !commands[HEAD])
        return fail(
            err,
            "record needs a command after --, --attach PID, or both --base-cmd and --head-cmd");
    if (is_one &&
        (settings->gate || settings->checks.budgets.count || settings->checks.limits_unnamed))
        return fail(err, "with one command nothing is compared; give the saved runs to diff or "
                         "report for --gate, --budget and --max-unnamed");
    if (!record->runs)
        record->runs = record->attach ? 1 : DEFAULT_RUNS;
    if (record->runs > MOST_RUNS)
        return fail(err, "--runs must be from 1 to %d", MOST_RUNS);
    if (record->attach && record->runs > 1 && !record->duration_ns)
        return fail(err, "several runs of --attach need a --duration");
    if (!settings->output || strcmp(settings->output, "-") == 0)
        return fail(err, "record needs -o DIR; see 'flamefold record --help'");
    settings->format = settings->format ? settings->format : OUTPUT_MARKDOWN;
    return true;
}

static bool record_one(struct job *job, struct error *err)
{
    struct workload workload = {recording_target(job), job->settings->output, {0}};
    bool ok = runs_record(job, &workload, 1, err);
    free(workload.saved.items);
    return ok;
}

static bool record_both(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    const char *const *lines = settings->record.commands;
    struct workload workloads[SIDES] = {
        {{.shell_line = lines[BASE]},
         registry_format(&job->texts, "%s/base", settings->output),
         {0}},
        {{.shell_line = lines[HEAD]},
         registry_format(&job->texts, "%s/head", settings->output),
         {0}},
    };
    struct settings labelled = *settings;
    labelled.labels[BASE] = settings->labels[BASE] ? settings->labels[BASE] : "--base-cmd";
    labelled.labels[HEAD] = settings->labels[HEAD] ? settings->labels[HEAD] : "--head-cmd";
    job->settings = &labelled;
    bool ok =
        runs_record(job, workloads, SIDES, err) &&
        compare_sides(job, (const struct text_list[]){workloads[BASE].saved, workloads[HEAD].saved},
                      (const struct destination[]){
                          {settings->output, OUTPUT_DIRECTORY}, {"-", settings->format}, {0}},
                      err);
    job->settings = settings;
    free(workloads[BASE].saved.items);
    free(workloads[HEAD].saved.items);
    return ok;
}

static bool run(struct job *job, struct error *err)
{
    return job->settings->record.commands[BASE] ? record_both(job, err) : record_one(job, err);
}

const struct command RECORD_COMMAND = {
    .name = "record",
    .usage = "-o DIR (-- COMMAND... | --attach PID | --base-cmd CMD --head-cmd CMD)",
    .summary = "record a command several times, or two and compare them",
    .description = "Runs a command once to learn how to get whole stacks and then "
                   "--runs times, and saves\n"
                   "each run in DIR with its symbols. Two commands take turns, into DIR/base and "
                   "DIR/head; their\n"
                   "comparison is then printed and written to DIR, as by diff. What the commands "
                   "print goes to stderr.",
    .examples = "  flamefold record --runs 5 -o baseline -- ./bench --size 100\n"
                "  flamefold record --base-cmd old/bench --head-cmd new/bench --gate -o out\n",
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_DOCUMENT |
                   OPTIONS_RECORD | OPTIONS_RUNS | OPTIONS_COMPARE | OPTIONS_GRAPH | OPTIONS_VIEW |
                   OPTIONS_INPUT,
    .needs = NEEDED_TO_SAVE,
    .formats = {OUTPUT_MARKDOWN, OUTPUT_JSON},
    .set_defaults = set_defaults,
    .check_arguments = check_arguments,
    .run = run,
};
