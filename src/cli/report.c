/* The command `flamefold report`, which writes a report as Markdown, HTML or JSON. */
#include "src/cli/command.h"
#include "src/cli/reporting.h"

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
}

static bool run(struct job *job, struct error *err)
{
    return reporting_write(job, NULL, err);
}

const struct command REPORT_COMMAND = {
    .name = "report",
    .summary = "write a report in Markdown or HTML",
    .description = "Says where the time goes, and how far the recording can be trusted. NAME.html "
                   "is one page with\n"
                   "the graph. A directory gets report.md, flame.svg, index.html, report.json and "
                   "profile.pb.gz.",
    .examples =
        "  flamefold report perf.data >> \"$GITHUB_STEP_SUMMARY\"\n"
        "  flamefold report perf.data -o report.html\n"
        "  flamefold report perf.data -o out/ --source-url https://example.com/repo/blob/main\n",
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_REPORT |
                   OPTIONS_DOCUMENT | OPTIONS_GRAPH | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDS_MERGED_INPUTS | NEEDS_SOURCE_FILES | NEEDS_LINES | NEEDS_THREAD_IDS,
    .needs_for_directory = NEEDED_TO_SAVE,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN, OUTPUT_HTML, OUTPUT_JSON, OUTPUT_DIRECTORY},
    .set_defaults = set_defaults,
    .check_arguments = command_require_inputs,
    .run = run,
};
