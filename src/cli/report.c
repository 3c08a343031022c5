#include <stdlib.h>
#include <unistd.h>

#include "render/store/pprof.h"
#include "render/top.h"
#include "src/cli/output.h"

enum { DEFAULT_ROWS = 15 };

/* The files of a report directory. The page holds the graph, so that comes first. */
static const struct {
    enum output_format format;
    const char *name;
} FILES[] = {
    {OUTPUT_SVG, "flame.svg"},    {OUTPUT_MARKDOWN, "report.md"},  {OUTPUT_HTML, "index.html"},
    {OUTPUT_JSON, "report.json"}, {OUTPUT_PPROF, "profile.pb.gz"},
};

static void prepare(struct settings *settings)
{
    settings->input.collect.keep_lines = true;
    settings->view.mark_truncated = true;
}

/* Renders into `files[format]`. There is no graph of a recording with no weight. */
static bool render(const struct settings *settings, const struct report *report,
                   enum output_format format, struct buffer *files, struct error *err)
{
    struct buffer *out = &files[format];
    if (format == OUTPUT_SVG)
        return !report->view->total.weight ||
               svg_write(report->view, &settings->graph, &settings->templates, out, err);
    if (format == OUTPUT_MARKDOWN)
        return report_write_markdown(report, files[OUTPUT_SVG].size ? FILES[0].name : NULL, out,
                                     err);
    if (format == OUTPUT_HTML)
        return report_write_html(report, buffer_span(&files[OUTPUT_SVG]), out, err);
    if (format == OUTPUT_PPROF)
        pprof_write(report->view, out);
    else
        top_write_json(report->view, &report->summary, &report->attribution,
                       settings->limit ? settings->limit : SIZE_MAX, out);
    return true;
}

static bool write_directory(const struct settings *settings, const struct report *report,
                            struct buffer *files, struct error *err)
{
    const char *paths[COUNT_OF(FILES)];
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        paths[i] = profile_format(report->view->profile, "%s/%s", settings->output, FILES[i].name);
        if (!output_spares_inputs(settings, paths[i], err) ||
            !render(settings, report, FILES[i].format, files, err))
            return false;
    }
    if (!output_make_directory(settings->output, err))
        return false;
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        if (!files[FILES[i].format].size) /* An earlier run's graph would pass for this one's. */
            unlink(paths[i]);
        else if (!output_write(paths[i], &files[FILES[i].format], err))
            return false;
    }
    return true;
}

static bool write_report(const struct settings *settings, const struct report *report,
                         struct error *err)
{
    struct buffer files[OUTPUT_FORMATS] = {{0}};
    enum output_format format = settings->format;
    bool ok = format == OUTPUT_DIRECTORY
                  ? write_directory(settings, report, files, err)
                  : (format != OUTPUT_HTML || render(settings, report, OUTPUT_SVG, files, err)) &&
                        render(settings, report, format, files, err) &&
                        output_write(settings->output, &files[format], err);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        buffer_free(&files[i]);
    return ok;
}

static bool run(const struct settings *settings, struct profile *profile, struct error *err)
{
    struct view view;
    if (!view_build(&view, profile, &settings->view, err))
        return false;
    char *here = getcwd(NULL, 0);
    struct report_options options = settings->report;
    options.title = settings->graph.title;
    options.rows = settings->limit ? settings->limit : DEFAULT_ROWS;
    options.source_root = options.source_root ? options.source_root : here;
    struct report report;
    report_build(&report, &view, &options, &settings->templates);
    bool ok = write_report(settings, &report, err);
    report_free(&report);
    view_free(&view);
    free(here);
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
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_REPORT | OPTIONS_GRAPH |
                   OPTIONS_VIEW | OPTIONS_INPUT,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN, OUTPUT_HTML, OUTPUT_JSON, OUTPUT_DIRECTORY},
    .prepare = prepare,
    .run = run,
};
