/* The command `flamefold record`, which records one command, or records and compares two. */
#include <stdlib.h>

#include "src/cli/command.h"
#include "src/cli/judging.h"
#include "src/cli/record_runs.h"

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
    if (is_one && (settings->gate || settings->compare.gate_each ||
                   settings->checks.budgets.count || settings->checks.limits_unnamed))
        return fail(err, "with one command nothing is compared; give the saved runs to diff or "
                         "report for --gate, --budget and --max-unnamed");
    if (!runs_settle(record, is_one, err))
        return false;
    if (!settings->output || strcmp(settings->output, "-") == 0)
        return fail(err, "record needs -o DIR; see 'flamefold record --help'");
    settings->format = settings->format ? settings->format : OUTPUT_MARKDOWN;
    return true;
}

static bool record_one(struct job *job, struct error *err)
{
    struct target target = recording_target(job);
    struct run_folder folder = {.directory = job->settings->output};
    bool ok = runs_record(job, &target, &folder, 1, err);
    free(folder.saved.items);
    return ok;
}

static bool record_both(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    const char *const *lines = settings->record.commands;
    const struct target targets[SIDES] = {{.shell_line = lines[BASE]}, {.shell_line = lines[HEAD]}};
    struct run_folder folders[SIDES] = {
        {.directory = registry_format(&job->texts, "%s/base", settings->output)},
        {.directory = registry_format(&job->texts, "%s/head", settings->output)},
    };
    struct settings labelled = *settings;
    const char *const *names = settings->redact ? (const char *const[]){"base", "head"} : lines;
    for (enum side side = BASE; side < SIDES; side++)
        labelled.labels[side] = settings->labels[side] ? settings->labels[side] : names[side];
    job->settings = &labelled;
    bool ok =
        runs_record(job, targets, folders, SIDES, err) &&
        judging_compare(job, (const struct text_list[]){folders[BASE].saved, folders[HEAD].saved},
                        (const struct destination[]){
                            {settings->output, OUTPUT_DIRECTORY}, {"-", settings->format}, {0}},
                        err);
    job->settings = settings;
    free(folders[BASE].saved.items);
    free(folders[HEAD].saved.items);
    return ok;
}

static bool run(struct job *job, struct error *err)
{
    return job->settings->record.commands[BASE] ? record_both(job, err) : record_one(job, err);
}

const struct command RECORD_COMMAND = {
    .name = "record",
    .usage = "-o DIR -- COMMAND...\n"
             "-o DIR --attach PID\n"
             "-o DIR --base-cmd CMD --head-cmd CMD",
    .summary = "record a command several times, or two and compare them",
    .description = "Records a command several times, after a warm-up, and saves each run in DIR "
                   "with its symbols.\n"
                   "Two commands are recorded into DIR/base and DIR/head, and their comparison is "
                   "printed and\n"
                   "written to DIR, as by diff. What the commands print goes to stderr.",
    .examples = "  flamefold record --runs 5 -o baseline -- ./bench --size 100\n"
                "  flamefold record --base-cmd old/bench --head-cmd new/bench --together --runs "
                "auto --gate -o out\n",
    .output_help = {"DIR", "where to save the runs, and any comparison"},
    .main_options = {{"The runs", "output runs max-time"},
                     {"Comparing two commands", "base-cmd head-cmd together gate threshold"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_DOCUMENT |
                   OPTIONS_RECORD | OPTIONS_RUNS | OPTIONS_COMMANDS | OPTIONS_COMPARE |
                   OPTIONS_GRAPH | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDED_TO_SAVE,
    .formats = {OUTPUT_MARKDOWN, OUTPUT_JSON},
    .set_defaults = set_defaults,
    .check_arguments = check_arguments,
    .run = run,
};
