/* The command `flamefold top`, which lists the hottest functions. */
#include "render/top/top.h"
#include "src/cli/advice.h"
#include "src/cli/output.h"

enum { DEFAULT_ROWS = 25 };

static bool write_text(const struct job *job, const struct view *view,
                       const struct summary *summary, struct error *err)
{
    const struct settings *settings = job->settings;
    struct buffer text = {0};
    top_write_text(view, summary, settings->limit ? settings->limit : DEFAULT_ROWS, &text);
    return output_write(settings->output, &text, err);
}

static bool write_json(const struct job *job, const struct view *view,
                       const struct summary *summary, struct error *err)
{
    struct json_output output;
    if (!output_open_json(&output, job->settings->output, job->settings->limit, err))
        return false;
    top_write_json(view, summary, NULL, &job->notes, &output.json);
    return output_close_json(&output, err);
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct view view;
    if (!view_build_with_advice(&view, job->profile, &settings->view, true, &job->notes, err))
        return false;
    advise_on_missing_symbols(&view, &job->notes);
    struct summary summary;
    summary_build(&summary, &view);
    if (settings->by_total)
        summary_sort_by_total(&summary);
    bool ok =
        (settings->format == OUTPUT_JSON ? write_json : write_text)(job, &view, &summary, err);
    summary_free(&summary);
    view_free(&view);
    return ok;
}

const struct command TOP_COMMAND = {
    .name = "top",
    .summary = "list the hottest functions",
    .description = "Lists the 25 functions that cost most, or all of them as JSON. Self is what a "
                   "function spends\n"
                   "itself. Total includes what it calls, with recursion counted once.",
    .examples = "  flamefold top perf.data\n"
                "  flamefold top perf.data --sort total --limit 50\n"
                "  flamefold top perf.data --json | jq '.functions[0]'\n",
    .output_help = {"FILE", "a file for the list (stdout)"},
    .main_options = {{"What to list", "sort limit json"},
                     {"Looking at a part", "event comm time focus"}},
    .option_sets =
        OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_TOP | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDS_MERGED_INPUTS | NEEDS_INLINED_CALLS | NEEDS_THREAD_IDS,
    .default_output = "-",
    .formats = {OUTPUT_TEXT, OUTPUT_JSON},
    .check_arguments = command_require_inputs,
    .run = run,
};
