/* The command `flamefold report`, which writes a report as Markdown, HTML or JSON. */
#include "src/cli/command.h"
#include "src/cli/reporting.h"

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
    settings->view.keeps_places = true;
}

static bool run(struct job *job, struct error *err)
{
    return reporting_write(job, NULL, err);
}

const struct command REPORT_COMMAND = {
    .name = "report",
    .summary = "write a report in Markdown or HTML",
    .description =
        "Says where the time goes, and how far the recording can be trusted. The report is "
        "Markdown,\n"
        "or a page to explore in a browser. A directory gets report.md, flame.svg, index.html,\n"
        "report.json and profile.pb.gz.",
    .examples =
        "  flamefold report perf.data >> \"$GITHUB_STEP_SUMMARY\"\n"
        "  flamefold report perf.data -o report.html\n"
        "  flamefold report perf.data -o out/ --source-url https://example.com/repo/blob/main\n",
    .output_help = {"PATH", "a .md, .html or .json file, or DIR/ (Markdown on stdout)"},
    .main_options = {{"What to write", "output title with-source redact"},
                     {"Looking at a part", "event comm time focus"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_REPORT |
                   OPTIONS_SOURCE_TEXT | OPTIONS_DOCUMENT | OPTIONS_GRAPH | OPTIONS_VIEW |
                   OPTIONS_INPUT,
    .needs =
        NEEDS_MERGED_INPUTS | NEEDS_SOURCE_FILES | NEEDS_LINES | NEEDS_THREAD_IDS | NEEDS_TIMES,
    .needs_for_directory = NEEDED_TO_SAVE,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN, OUTPUT_HTML, OUTPUT_JSON, OUTPUT_DIRECTORY},
    .set_defaults = set_defaults,
    .check_arguments = command_require_inputs,
    .run = run,
};
