#include "render/report/report.h"

#include <stdlib.h>

#include "aggregate/base/task.h"
#include "aggregate/totals/fan_out.h"
#include "render/report/sections.h"

/* Each only reads the view, so they can be worked out at once. The slowest come first. */
enum report_part {
    HOT_SPOTS,
    TIMELINE,
    HEALTH,
    RELAYS,
    ATTRIBUTION,
    HOT_PATHS,
    SUMMARY,
    USAGE,
    PARTS
};

static void build_part(void *context, size_t part)
{
    struct report *report = context;
    const struct view *view = report->view;
    switch ((enum report_part)part) {
    case HOT_SPOTS:
        report->hot_spots = hot_spots_of(view);
        break;
    case TIMELINE:
        timeline_build(&report->timeline, view);
        break;
    case HEALTH:
        report->health = health_of(view);
        break;
    case RELAYS:
        if (!report->options->lacks_tables)
            report->is_relay = fan_out_find_relays(view);
        break;
    case ATTRIBUTION:
        attribution_build(&report->attribution, view);
        break;
    case HOT_PATHS:
        if (!report->options->lacks_tables)
            report->hot_paths = hot_paths_of(view);
        break;
    case SUMMARY:
        summary_build(&report->summary, view);
        break;
    default:
        usage_build(&report->usage, view);
    }
}

void report_build(struct report *report, const struct view *view,
                  const struct report_options *options, const struct check_options *limits,
                  const struct templates *templates)
{
    *report = (struct report){.view = view, .options = options, .templates = templates};
    task_for_each(view_is_worth_threads(view) ? view->options->jobs : 1, PARTS, build_part, report);
    double unnamed = view->total.weight
                         ? (double)report->summary.unnamed.weight / (double)view->total.weight
                         : 0;
    report->checks = checks_run(limits, view, NULL, unnamed);
}

void report_free(struct report *report)
{
    summary_free(&report->summary);
    attribution_free(&report->attribution);
    free(report->hot_spots.items);
    timeline_free(&report->timeline);
    usage_free(&report->usage);
    free(report->checks.items);
    free(report->is_relay);
    free(report->hot_paths.items);
}

static void section_graph(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    if (section->html && section->report->view->total.weight) {
        buffer_printf(out, "%s\n", GRAPH_MARK);
        if (!section->report->summary.functions.count || !section->document->lists_all_functions)
            return;
        buffer_add_text(out, "<div id=\"functions\">\n");
        section_all_functions(context, out);
        buffer_add_text(out, "</div>\n");
    } else if (section->graph_file) {
        buffer_printf(out, "![Flame graph](%s)", section->graph_file);
    }
}

struct document report_document(const struct report *report, const struct notes *notes)
{
    static const struct slot slots[] = {
        {"title", section_title},
        {"headline", section_headline},
        {"timeline", section_timeline},
        {"graph", section_graph},
        {"own_code", section_own_code},
        {"functions", section_functions},
        {"functions_by_total", section_functions_by_total},
        {"hot_paths", section_hot_paths},
        {"callers", section_callers},
        {"lines", section_lines},
        {"modules", section_modules},
        {"threads", section_threads},
        {"recording", section_recording},
        {"health", section_health},
        {"checks", section_checks},
        {"scheduling", section_scheduling},
        {"kernel_memory", section_kernel_memory},
        {0},
    };
    return (struct document){.templates = report->templates,
                             .template_name = "report.md",
                             .slots = slots,
                             .options = report->options,
                             .default_title = "Profile report",
                             .profile = report->view->profile,
                             .notes = notes,
                             .checks = &report->checks,
                             .report = report};
}

void report_write_headline(const struct document *document, struct buffer *out)
{
    struct registry texts = {0};
    struct section_context context = document_context(document);
    context.texts = &texts;
    section_headline(&context, out);
    registry_free(&texts);
}
