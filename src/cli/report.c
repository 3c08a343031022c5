/* The command `flamefold report`, which writes a report as Markdown, HTML or JSON. */
#include "render/report/plots.h"
#include "render/store/pprof.h"
#include "render/top/top.h"
#include "src/cli/advice.h"
#include "src/cli/bundle.h"
#include "src/cli/command.h"

static const struct bundle_file FILES[] = {
    {OUTPUT_SVG, "flame.svg"},
    {OUTPUT_MARKDOWN, "report.md"},
    {OUTPUT_HTML, "index.html"},
    {OUTPUT_JSON, "report.json"},
    {OUTPUT_PPROF, "profile.pb.gz"},
    {OUTPUT_CPU_PLOT, CPU_PLOT_FILE},
    {OUTPUT_MEMORY_PLOT, MEMORY_PLOT_FILE},
    {0},
};

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
}

static bool draw(const struct bundle *bundle, struct svg *svg, struct error *err)
{
    const struct settings *settings = bundle->job->settings;
    const struct view *view = bundle->document.report->view;
    return !view->total.weight || svg_write(view, &settings->graph, &settings->templates, svg, err);
}

static void render(const struct bundle *bundle, enum output_format format, struct buffer *out)
{
    const struct settings *settings = bundle->job->settings;
    const struct report *report = bundle->document.report;
    if (format == OUTPUT_PPROF)
        pprof_write(report->view, bundle->notes, out);
    else if (format == OUTPUT_CPU_PLOT)
        plot_cpus(&report->usage, &report->view->profile->activity, out);
    else if (format == OUTPUT_MEMORY_PLOT)
        plot_memory(&report->view->profile->activity, out);
    else
        top_write_json(report->view, &report->summary, report, bundle->notes,
                       settings->limit ? settings->limit : SIZE_MAX, out);
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct view view;
    if (!view_build_with_advice(&view, job->profile, &settings->view, true, &job->notes, err))
        return false;
    struct report_options options = bundle_options(job);
    struct report report;
    report_build(&report, &view, &options, &settings->checks, &settings->templates);
    advise_on_budgets(&report.checks, &job->notes);
    struct bundle bundle = {job,         FILES, report_document(&report, &job->notes),
                            &job->notes, draw,  render};
    bool ok = bundle_write(&bundle, settings->output, settings->format, err);
    if (ok)
        job_apply_checks(job, &report.checks);
    report_free(&report);
    view_free(&view);
    return ok;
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
