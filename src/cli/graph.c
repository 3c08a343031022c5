#include "src/cli/output.h"

static void prepare(struct settings *settings)
{
    settings->input.collect.names_suffice = true;
    settings->view.mark_truncated = true;
}

static bool fail_empty(const struct view *view, struct error *err)
{
    const struct profile *profile = view->profile;
    return fail(err, "%s%s: nothing to draw: %s", profile->inputs.items[0].path,
                profile->inputs.count > 1 ? " and the other inputs" : "", view_why_empty(view));
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct view view;
    if (!view_build(&view, &job->profile, &settings->view, err))
        return false;
    view_note_frame_pointers(&view);
    view_note_missing_symbols(&view);
    struct buffer svg = {0};
    bool ok = (view.total.weight || fail_empty(&view, err)) &&
              svg_write(&view, &settings->graph, &settings->templates, &svg, err) &&
              output_write(settings->output, &svg, err);
    buffer_free(&svg);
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
    .option_sets = OPTIONS_OUTPUT | OPTIONS_GRAPH | OPTIONS_STACKS | OPTIONS_VIEW | OPTIONS_INPUT,
    .default_output = "flame.svg",
    .formats = {OUTPUT_SVG},
    .prepare = prepare,
    .run = run,
};
