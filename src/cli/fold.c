/* The command `flamefold fold`, which prints folded stacks. */
#include "render/folded/folded.h"
#include "src/cli/advice.h"
#include "src/cli/output.h"
#include "src/input/folded/read_back.h"
#include "src/input/text/lines.h"

/* Who had to name the format for the input will name it for the output too. */
static struct folded_reading own_reading(const struct settings *settings)
{
    bool is_named = settings->input.format == formats_find("folded");
    return (struct folded_reading){
        PROBED_BYTES, is_named ? folded_head_reads_back_if_named : folded_head_reads_back,
        folded_frame_reads_back};
}

static void set_defaults(struct settings *settings)
{
    settings->view.groups = (struct group_list){{{.by = GROUP_COMM}}, 1};
    settings->view.hides_runtime = false;
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct view view;
    if (!view_build_with_advice(&view, job->profile, &settings->view, true, &job->notes, err))
        return false;
    advise_on_missing_symbols(&view, &job->notes);
    job_free_profile_tree(job);
    if (settings->graph.reverse)
        view_reverse(&view);
    struct folded_reading reading = own_reading(settings);
    struct output output;
    bool ok = output_open(&output, settings->output, err);
    if (ok)
        folded_write(&view, &reading, output.stream);
    view_free(&view);
    return ok && output_close(&output, err);
}

const struct command FOLD_COMMAND = {
    .name = "fold",
    .summary = "print folded stacks",
    .description = "Prints a sorted line for each stack: its frames from the root, with ';' "
                   "between them, and\n"
                   "its weight.",
    .examples = "  flamefold fold perf.data > stacks.folded\n"
                "  flamefold fold perf.data --group none --weight samples --names raw\n",
    .output_help = {"FILE", "a file for the stacks (stdout)"},
    .main_options = {{"What to write", "output weight group names"},
                     {"Looking at a part", "event comm time focus"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_STACKS | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDS_MERGED_INPUTS | NEEDS_INLINED_CALLS,
    .default_output = "-",
    .formats = {OUTPUT_FOLDED},
    .set_defaults = set_defaults,
    .check_arguments = command_require_inputs,
    .run = run,
};
