/* The command `flamefold info`, which says what a recording holds. */
#include "render/info/info.h"
#include "src/cli/output.h"

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    const struct profile *profile = job->profile;
    struct inventory inventory;
    inventory_build(&inventory, profile);
    struct buffer text = {0};
    (settings->format == OUTPUT_JSON ? info_write_json : info_write_text)(profile, &inventory,
                                                                          settings->maps, &text);
    inventory_free(&inventory);
    return output_write(settings->output, &text, err);
}

const struct command INFO_COMMAND = {
    .name = "info",
    .summary = "describe a recording",
    .description = "Describes a recording: its format, events, processes and health, and for each "
                   "binary where\n"
                   "its symbols came from, or which places were tried and why each was refused.",
    .examples = "  flamefold info perf.data\n"
                "  flamefold info perf.data --maps --json\n",
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_INFO | OPTIONS_INPUT,
    .needs = NEEDS_MERGED_INPUTS | NEEDS_INVENTORY | NEEDS_THREAD_IDS,
    .default_output = "-",
    .formats = {OUTPUT_TEXT, OUTPUT_JSON},
    .check_arguments = command_require_inputs,
    .run = run,
};
