#include "src/cli/reporting.h"

#include "aggregate/base/task.h"
#include "render/report/plots.h"
#include "render/store/pprof.h"
#include "render/top/top.h"
#include "src/cli/advice.h"
#include "src/cli/bundle.h"
#include "src/cli/output.h"
#include "src/cli/source_files.h"

#define PROFILE_FILE "profile.pb.gz"

static const struct bundle_file FILES[] = {
    {OUTPUT_SVG, "flame.svg"},
    {OUTPUT_PPROF, PROFILE_FILE}, /* Before the documents, which say if it is left out. */
    {OUTPUT_MARKDOWN, "report.md"},
    {OUTPUT_HTML, "index.html"},
    {OUTPUT_JSON, "report.json"},
    {OUTPUT_CPU_PLOT, CPU_PLOT_FILE},
    {OUTPUT_MEMORY_PLOT, MEMORY_PLOT_FILE},
    {0},
};

static bool draw(const struct bundle *bundle, const struct graph_options *options, struct svg *svg,
                 struct error *err)
{
    const struct settings *settings = bundle->job->settings;
    const struct view *view = bundle->document.report->view;
    /* An earlier run's graph would pass for this one's, if none were written. */
    if (!view->total.weight && settings->format == OUTPUT_SVG)
        svg_write_empty(view, options, svg->bytes);
    return !view->total.weight || svg_write(view, options, &settings->templates, svg, err);
}

static bool is_in_views(const struct event *event, const struct view *const *views, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (views[i]->event.chosen[registry_index(event)])
            return true;
    return false;
}

/* The page has the other events too, unless one was asked for. */
static bool explore(const struct bundle *bundle, struct explorer *explorer)
{
    enum { MOST_EVENTS = 12 };
    const struct view *first = bundle->document.report->view, *views[MOST_EVENTS] = {first};
    const struct registry *events = &first->profile->events;
    struct view others[MOST_EVENTS];
    struct view_options options[MOST_EVENTS];
    struct error ignored;
    size_t count = 1;
    for (size_t i = 0; !first->options->event && i < events->count; i++) {
        const struct event *event = events->items[i];
        if (!event->total.weight || is_in_views(event, views, count))
            continue;
        if (count == MOST_EVENTS) {
            notes_add(bundle->notes,
                      (struct note){
                          .text = "the page has only the first 12 events; --event picks another"});
            break;
        }
        options[count] = *first->options;
        options[count].event = event->name;
        if (!view_build(&others[count], first->profile, &options[count], &ignored))
            continue;
        views[count] = &others[count];
        if (others[count].total.weight)
            count++;
        else
            view_free(&others[count]);
    }
    bool ok = first->total.weight && explorer_write(explorer, views, count);
    while (count-- > 1)
        view_free(&others[count]);
    return ok;
}

/* The profile is saved on a thread of its own, while the rest is worked out. */
struct saving {
    const struct view *view;
    struct notes notes; /* A copy from its start, so later warnings are not saved. */
    struct task_thread task;
    struct buffer file;
    bool ok;
    struct error cause;
};

static void *save_profile(void *context)
{
    struct saving *saving = context;
    saving->ok = pprof_write(saving->view, &saving->notes, &saving->file, &saving->cause);
    return NULL;
}

static void saving_start(struct saving *saving, const struct notes *notes)
{
    notes_add_all(&saving->notes, notes);
    task_start(&saving->task, view_is_worth_threads(saving->view), save_profile, saving);
}

static bool saving_take(struct saving *saving, struct buffer *out, struct error *err)
{
    task_wait(&saving->task);
    *out = saving->file;
    saving->file = (struct buffer){0};
    return saving->ok || fail(err, "%s", saving->cause.text);
}

static void saving_free(struct saving *saving)
{
    task_wait(&saving->task);
    notes_free(&saving->notes);
    buffer_free(&saving->file);
}

static void write_json(const struct bundle *bundle, struct json *json)
{
    const struct report *report = bundle->document.report;
    top_write_json(report->view, &report->summary, report, bundle->notes, json);
}

/* A profile that is too large to save must not cost the user the rest of a directory. */
static bool render_profile(const struct bundle *bundle, struct buffer *out, struct error *err)
{
    bool ok = saving_take(bundle->context, out, err);
    if (ok || bundle->job->settings->format != OUTPUT_DIRECTORY)
        return ok;
    error_prefix(err, "it is left out");
    notes_add(bundle->notes,
              (struct note){.subject = PROFILE_FILE, .text = err->text, .is_warning = true});
    return true;
}

static bool render(const struct bundle *bundle, enum output_format format, struct buffer *out,
                   struct error *err)
{
    const struct report *report = bundle->document.report;
    if (format == OUTPUT_PPROF)
        return render_profile(bundle, out, err);
    if (format == OUTPUT_CPU_PLOT)
        plot_cpus(&report->usage, &report->view->profile->activity, out);
    else
        plot_memory(&report->view->profile->activity, out);
    return true;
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
    struct source_files sources;
    if (!source_files_open(&sources, job, err))
        return false;
    if (!view_build_with_advice(&view, job->profile, &settings->view, true, &job->notes, err)) {
        source_files_free(&sources);
        return false;
    }
    struct report_options options = bundle_options(job);
    options.source = source_files_text(&sources);
    options.lacks_tables = settings->format == OUTPUT_SVG || settings->format == OUTPUT_PPROF ||
                           settings->format == OUTPUT_JSON;
    advise_on_missing_symbols(&view, &job->notes);
    struct saving saving = {.view = &view};
    if (settings->format == OUTPUT_DIRECTORY || settings->format == OUTPUT_PPROF)
        saving_start(&saving, &job->notes);
    struct report report;
    report_build(&report, &view, &options, &settings->checks, &settings->templates);
    advise_on_budgets(&report.checks, &job->notes);
    advise_on_timeline(&report.timeline, &job->notes);
    struct bundle bundle = {.job = job,
                            .files = FILES,
                            .document = report_document(&report, &job->notes),
                            .notes = &job->notes,
                            .draw = draw,
                            .explore = explore,
                            .write_json = write_json,
                            .render = render,
                            .context = &saving};
    if (settings->format == OUTPUT_SVG)
        advise_on_recording(&view, &job->notes);
    bool ok = bundle_write(&bundle, settings->output, settings->format, err) &&
              (!headline || write_headline(&bundle.document, headline, err));
    if (ok)
        job_apply_checks(job, &report.checks);
    saving_free(&saving);
    report_free(&report);
    view_free(&view);
    source_files_free(&sources);
    return ok;
}
