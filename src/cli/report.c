#include "render/report.h"
#include "render/top.h"
#include "src/cli/output.h"

enum { DEFAULT_ROWS = 20 };

static bool run(const struct settings *settings, struct profile *profile, struct error *err)
{
    struct view view;
    if (!view_build(&view, profile, &settings->view, err))
        return false;
    struct summary summary;
    summary_build(&summary, &view);
    struct buffer text = {0};
    bool ok = true;
    if (settings->format == OUTPUT_JSON)
        top_write_json(&view, &summary, settings->limit ? settings->limit : SIZE_MAX, &text);
    else
        ok = report_write(&view, &summary, settings->limit ? settings->limit : DEFAULT_ROWS, &text,
                          err);
    ok = ok && output_write(settings->output, &text, err);
    buffer_free(&text);
    summary_free(&summary);
    view_free(&view);
    return ok;
}

const struct command REPORT_COMMAND = {
    .name = "report",
    .summary = "write a Markdown summary",
    .description = "Writes a summary in Markdown or JSON: the hottest functions, modules and "
                   "threads, what was\n"
                   "recorded, and how far the recording can be trusted.",
    .examples = "  flamefold report perf.data >> \"$GITHUB_STEP_SUMMARY\"\n"
                "  flamefold report run1.data run2.data -o report.json\n",
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_VIEW | OPTIONS_INPUT,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN, OUTPUT_JSON},
    .run = run,
};
