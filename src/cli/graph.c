/* The command `flamefold graph`, which draws an SVG flame graph. */
#include "render/common/empty_view.h"
#include "src/cli/advice.h"
#include "src/cli/output.h"

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
}

static bool fail_empty(const struct view *view, struct error *err)
{
    const struct profile *profile = view->profile;
    return fail(err, "%s%s: nothing to draw: %s", profile->inputs.items[0].path,
                profile->inputs.count > 1 ? " and the other inputs" : "",
                empty_view_reason(view).text);
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct view view;
    if (!view_build_with_advice(&view, job->profile, &settings->view, true, &job->notes, err))
        return false;
    advise_on_recording(&view, &job->notes);
    advise_on_missing_symbols(&view, &job->notes);
    job_free_profile_tree(job);
    struct buffer file = {0};
    struct svg svg = {.bytes = &file};
    bool ok = (view.total.weight || fail_empty(&view, err)) &&
              svg_write(&view, &settings->graph, &settings->templates, &svg, err) &&
              output_write(settings->output, &file, err);
    advise_on_graph(&svg, &job->notes);
    buffer_free(&file);
    view_free(&view);
    return ok;
}

const struct command GRAPH_COMMAND = {
    .name = "graph",
    .summary = "draw an SVG flame graph",
    .description =
        "Draws a flame graph, to flame.svg unless -o says otherwise. Open it in a browser to zoom\n"
        "and search. The file holds its profile, so every command also takes it as an input.",
    .examples = "  flamefold graph perf.data\n"
                "  flamefold graph perf.data --redact --title 'Slow startup' -o bug.svg\n"
                "  perf record -g -o - -- ./server | flamefold graph -\n",
    .output_help = {"FILE", "the SVG file, or - for stdout (flame.svg)"},
    .main_options = {{"What to write", "output title reverse redact"},
                     {"Looking at a part", "event comm time focus"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_GRAPH | OPTIONS_STACKS | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDS_MERGED_INPUTS | NEEDS_INLINED_CALLS,
    .default_output = "flame.svg",
    .formats = {OUTPUT_SVG},
    .set_defaults = set_defaults,
    .check_arguments = command_require_inputs,
    .run = run,
};
