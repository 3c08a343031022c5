/* The command `flamefold record`, which records one command, or records and compares two. */
#include <stdlib.h>

#include "src/cli/command.h"
#include "src/cli/compare.h"
#include "src/cli/record_runs.h"

enum { DEFAULT_RUNS = 5, MOST_RUNS = 1000 };

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
    settings->record.runs = DEFAULT_RUNS;
}

static const char *source_of(const char *event)
{
    if (!event_is_derived(event))
        return event ? event : "cpu-clock";
    return span_starts(span_of(event), "page-") ? "kmem:mm_page_alloc,kmem:mm_page_free"
                                                : "sched:sched_switch";
}

static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    struct record_options *record = &settings->record;
    const char *const *commands = record->commands;
    if (settings->inputs.count ? commands[BASE] || commands[HEAD]
                               : !commands[BASE] || !commands[HEAD])
        return fail(err, "record needs a command after --, or both --base-cmd and --head-cmd");
    if (settings->inputs.count &&
        (settings->gate || settings->checks.budgets.count || settings->checks.limits_unnamed))
        return fail(err, "with one command nothing is compared; give the saved runs to diff or "
                         "report for --gate, --budget and --max-unnamed");
    if (record->runs > MOST_RUNS)
        return fail(err, "--runs must be from 1 to %d", MOST_RUNS);
    if (record->frequency == SIZE_MAX)
        return fail(err, "--frequency must be at least 1");
    if (!settings->output || strcmp(settings->output, "-") == 0)
        return fail(err, "record needs -o DIR; see 'flamefold record --help'");
    /* perf may spell the event otherwise in what it records. */
    record->event = source_of(settings->view.event);
    settings->view.event = event_is_derived(settings->view.event) ? settings->view.event : NULL;
    settings->format = settings->format ? settings->format : OUTPUT_MARKDOWN;
    return true;
}

static bool record_one(struct job *job, struct error *err)
{
    const struct text_list *words = &job->settings->inputs;
    const char **command = alloc_zeroed(words->count + 1, sizeof *command);
    memcpy(command, words->items, words->count * sizeof *command);
    struct workload workload = {command, command[0], job->settings->output, {0}};
    bool ok = runs_record(job, &workload, 1, err);
    free(workload.saved.items);
    free(command);
    return ok;
}

static bool record_both(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    const char *const *lines = settings->record.commands;
    const char *const commands[SIDES][4] = {{"sh", "-c", lines[BASE]}, {"sh", "-c", lines[HEAD]}};
    struct workload workloads[SIDES] = {
        {commands[BASE],
         lines[BASE],
         registry_format(&job->texts, "%s/base", settings->output),
         {0}},
        {commands[HEAD],
         lines[HEAD],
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
    return job->settings->inputs.count ? record_one(job, err) : record_both(job, err);
}

const struct command RECORD_COMMAND = {
    .name = "record",
    .usage = "-o DIR (-- COMMAND... | --base-cmd CMD --head-cmd CMD)",
    .summary = "record a command with perf, or two and compare them",
    .description = "Runs a command under perf, once to learn how to get whole stacks and then "
                   "--runs times, and saves\n"
                   "each run in DIR with its symbols. Two commands take turns, into DIR/base and "
                   "DIR/head; their\n"
                   "comparison is then printed and written to DIR, as by diff. What the commands "
                   "print goes to stderr.",
    .examples = "  flamefold record --runs 5 -o baseline -- ./bench --size 100\n"
                "  flamefold record --base-cmd old/bench --head-cmd new/bench --gate -o out\n",
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_DOCUMENT |
                   OPTIONS_RECORD | OPTIONS_COMPARE | OPTIONS_GRAPH | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDED_TO_SAVE,
    .formats = {OUTPUT_MARKDOWN, OUTPUT_JSON},
    .set_defaults = set_defaults,
    .check_arguments = check_arguments,
    .run = run,
};
