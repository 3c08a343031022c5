/* The command `flamefold info`, which says what a recording holds. */
#include "render/info/info.h"
#include "src/cli/output.h"

static bool write_text(const struct job *job, const struct inventory *inventory, struct error *err)
{
    const struct settings *settings = job->settings;
    struct buffer text = {0};
    info_write_text(job->profile, inventory, settings->maps, settings->limit, &text);
    return output_write(settings->output, &text, err);
}

static bool write_json(const struct job *job, const struct inventory *inventory, struct error *err)
{
    struct json_output output;
    if (!output_open_json(&output, job->settings->output, job->settings->limit, err))
        return false;
    info_write_json(job->profile, inventory, job->settings->maps, &output.json);
    return output_close_json(&output, err);
}

static bool run(struct job *job, struct error *err)
{
    struct inventory inventory;
    inventory_build(&inventory, job->profile);
    bool ok =
        (job->settings->format == OUTPUT_JSON ? write_json : write_text)(job, &inventory, err);
    inventory_free(&inventory);
    return ok;
}

const struct command INFO_COMMAND = {
    .name = "info",
    .summary = "describe a recording",
    .description = "Describes a recording: its format, events, processes and health, and for each "
                   "binary where\n"
                   "its symbols came from, or which places were tried and why each was refused.",
    .examples = "  flamefold info perf.data\n"
                "  flamefold info perf.data --maps --json\n",
    .output_help = {"FILE", "a file for the description (stdout)"},
    .main_options = {{"What to show", "maps json"}, {"Finding symbols", "symbol-dir symfs"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_INFO | OPTIONS_INPUT,
    .needs = NEEDS_MERGED_INPUTS | NEEDS_INVENTORY | NEEDS_THREAD_IDS,
    .default_output = "-",
    .formats = {OUTPUT_TEXT, OUTPUT_JSON},
    .check_arguments = command_require_inputs,
    .run = run,
};
