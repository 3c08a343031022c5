#include "src/cli/reporting.h"

#include "render/report/plots.h"
#include "render/store/pprof.h"
#include "render/top/top.h"
#include "src/cli/advice.h"
#include "src/cli/bundle.h"
#include "src/cli/output.h"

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

static bool draw(const struct bundle *bundle, struct svg *svg, struct error *err)
{
    const struct settings *settings = bundle->job->settings;
    const struct view *view = bundle->document.report->view;
    /* An earlier run's graph would pass for this one's, if none were written. */
    if (!view->total.weight && settings->format == OUTPUT_SVG)
        svg_write_empty(view, &settings->graph, svg->bytes);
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

static bool write_headline(const struct document *document, const char *path, struct error *err)
{
    struct buffer text = {0};
    report_write_headline(document, &text);
    return output_write(path, &text, err);
}

bool reporting_write(struct job *job, const char *headline, struct error *err)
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
    if (settings->format == OUTPUT_SVG) {
        advise_on_frame_pointers(&view, &job->notes);
        advise_on_missing_symbols(&view, &job->notes);
    }
    bool ok = bundle_write(&bundle, settings->output, settings->format, err) &&
              (!headline || write_headline(&bundle.document, headline, err));
    if (ok)
        job_apply_checks(job, &report.checks);
    report_free(&report);
    view_free(&view);
    return ok;
}
