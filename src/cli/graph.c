#include "render/graph/svg.h"
#include "src/cli/output.h"

static bool fail_empty(const struct view *view, struct error *err)
{
    const struct profile *profile = view->profile;
    return fail(err, "%s%s: nothing to draw: %s", profile->inputs.items[0].path,
                profile->inputs.count > 1 ? " and the other inputs" : "", view_why_empty(view));
}

static void prepare(struct settings *settings)
{
    settings->view.mark_truncated = true;
}

static bool run(const struct settings *settings, struct profile *profile, struct error *err)
{
    struct view view;
    if (!view_build(&view, profile, &settings->view, err))
        return false;
    bool ok = view.total.weight || fail_empty(&view, err);
    if (ok) {
        if (settings->reverse)
            view_reverse(&view);
        struct buffer svg = {0};
        svg_write(&view, &svg);
        ok = output_write(settings->output, &svg, err);
    }
    view_free(&view);
    return ok;
}

const struct command GRAPH_COMMAND = {
    .name = "graph",
    .summary = "draw an SVG flame graph",
    .description =
        "Draws a flame graph, to flame.svg unless -o says otherwise. Open it in a browser to zoom\n"
        "and search. Several inputs are merged.",
    .examples = "  flamefold graph perf.data\n"
                "  flamefold graph perf.data --focus 'parse_' --fold-recursion -o parse.svg\n"
                "  perf record -g -o - -- ./server | flamefold graph -\n",
    .option_sets = OPTIONS_OUTPUT | OPTIONS_STACKS | OPTIONS_VIEW | OPTIONS_INPUT,
    .default_output = "flame.svg",
    .formats = {OUTPUT_SVG},
    .prepare = prepare,
    .run = run,
};
