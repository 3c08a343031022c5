#include "render/folded/folded.h"
#include "src/cli/output.h"

static void prepare(struct settings *settings)
{
    settings->input.collect.names_suffice = true;
    settings->view.groups = (struct group_list){{GROUP_COMM}, 1};
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct view view;
    if (!view_build(&view, &job->profile, &settings->view, err))
        return false;
    view_note_missing_symbols(&view);
    if (settings->graph.reverse)
        view_reverse(&view);
    struct output output;
    bool ok = output_open(&output, settings->output, err);
    if (ok)
        folded_write(&view, output.stream);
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
    .option_sets = OPTIONS_OUTPUT | OPTIONS_STACKS | OPTIONS_VIEW | OPTIONS_INPUT,
    .default_output = "-",
    .formats = {OUTPUT_FOLDED},
    .prepare = prepare,
    .run = run,
};
