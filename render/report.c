#include "render/report.h"

#include "render/escape.h"
#include "render/figures.h"
#include "render/recording.h"
#include "render/template.h"

struct report {
    const struct view *view;
    const struct summary *summary;
    size_t limit;
};

static struct figure share(const struct report *report, struct tally tally)
{
    return figure_percent(tally.weight, report->view->total.weight);
}

static void finish_table(const struct report *report, struct table *table, size_t rows,
                         const char *noun, struct buffer *out)
{
    table_finish_markdown(table, out);
    if (!rows)
        buffer_add_text(out, "None.");
    else if (rows > report->limit)
        buffer_printf(out, "\n%s not shown.", figure_of(rows - report->limit, noun).text);
}

static void write_headline(void *context, struct buffer *out)
{
    const struct view *view = ((const struct report *)context)->view;
    if (profile_is_incomplete(view->profile))
        buffer_add_text(out, "> **Incomplete:** the recording was cut short, so these figures "
                             "cover only part of the run.\n\n");
    if (!view->total.samples) {
        buffer_printf(out, "Nothing to summarize: %s.", view_why_empty(view));
        return;
    }
    buffer_add_text(out, "Event ");
    escape_markdown(out, span_of(view->event.name), false);
    buffer_printf(out, ": %s.", figure_tally(view->total, view->unit).text);
    if (view->total.samples < view->event.total.samples)
        buffer_printf(out, " The filters leave out %s.",
                      figure_of(view->event.total.samples - view->total.samples, "sample").text);
}

static void write_functions(void *context, struct buffer *out)
{
    static const struct column columns[] = {
        {"Function", COLUMN_NAME}, {"Module", COLUMN_NAME},        {"Self", COLUMN_NUMBER},
        {"Total", COLUMN_NUMBER},  {"Self weight", COLUMN_NUMBER}, {0}};
    const struct report *report = context;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < report->summary->functions.count && i < report->limit; i++) {
        const struct function_total *row = &report->summary->functions.items[i];
        table_add(&table, row->function->name);
        table_add(&table, row->function->module);
        table_add(&table, share(report, row->self).text);
        table_add(&table, share(report, row->total).text);
        table_add(&table, figure_weight(row->self.weight, report->view->unit).text);
    }
    finish_table(report, &table, report->summary->functions.count, "more function", out);
}

static void write_modules(void *context, struct buffer *out)
{
    static const struct column columns[] = {
        {"Module", COLUMN_NAME}, {"Self", COLUMN_NUMBER}, {"Total", COLUMN_NUMBER}, {0}};
    const struct report *report = context;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < report->summary->modules.count && i < report->limit; i++) {
        const struct module_total *row = &report->summary->modules.items[i];
        table_add(&table, row->name);
        table_add(&table, share(report, row->self).text);
        table_add(&table, share(report, row->total).text);
    }
    finish_table(report, &table, report->summary->modules.count, "more module", out);
}

static void write_threads(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Thread", COLUMN_NAME},    {"Pid", COLUMN_NUMBER},
                                            {"Tid", COLUMN_NUMBER},     {"Share", COLUMN_NUMBER},
                                            {"Samples", COLUMN_NUMBER}, {0}};
    const struct report *report = context;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < report->summary->threads.count && i < report->limit; i++) {
        const struct thread_total *row = &report->summary->threads.items[i];
        table_add(&table, row->name);
        table_add_id(&table, row->pid);
        table_add_id(&table, row->tid);
        table_add(&table, share(report, row->total).text);
        table_add(&table, figure_count(row->total.samples).text);
    }
    finish_table(report, &table, report->summary->threads.count, "more thread", out);
}

static void write_recording(void *context, struct buffer *out)
{
    struct table table = recording_table(((const struct report *)context)->view->profile);
    table_finish_markdown(&table, out);
}

static void write_health(void *context, struct buffer *out)
{
    const struct report *report = context;
    const struct profile *profile = report->view->profile;
    if (report->view->total.samples)
        buffer_printf(
            out, "- %s of the weight ends in a frame with no name.\n- %s is in truncated stacks.\n",
            share(report, report->summary->unnamed).text,
            share(report, report->summary->truncated).text);
    else
        buffer_add_text(out, "- There are no samples.\n");
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct note *note = &profile->notes.items[i];
        buffer_add_text(out, note->is_warning ? "- **Warning:** " : "- ");
        escape_markdown(out, span_of(note->subject ? note->subject : ""), false);
        buffer_printf(out, "%s%s%s", note->subject ? ": " : "", note->text,
                      note->quote ? ": " : "");
        escape_markdown(out, span_of(note->quote ? note->quote : ""), false);
        buffer_add_char(out, '\n');
    }
}

bool report_write(const struct view *view, const struct summary *summary, size_t limit,
                  struct buffer *out, struct error *err)
{
    static const struct slot slots[] = {
        {"headline", write_headline},
        {"functions", write_functions},
        {"modules", write_modules},
        {"threads", write_threads},
        {"recording", write_recording},
        {"health", write_health},
        {0},
    };
    return template_fill("report.md", slots, &(struct report){view, summary, limit}, out, err);
}
