/* The report: templates/report.md with its slots filled, as Markdown or as one HTML page. */
#ifndef FLAMEFOLD_RENDER_REPORT_REPORT_H
#define FLAMEFOLD_RENDER_REPORT_REPORT_H

#include "aggregate/attribution.h"
#include "aggregate/health.h"
#include "aggregate/summary.h"
#include "render/template.h"

struct report_options {
    const char *title;       /* NULL for the default. */
    const char *source_url;  /* NULL, or an address with {path} and {line}, or the start of one. */
    const char *source_root; /* The directory that {path} is relative to. */
    size_t rows;             /* In each table, at most. */
    size_t max_length;       /* Of the Markdown, in characters. */
};

/* The figures, worked out once for any number of outputs. */
struct report {
    struct view *view;
    const struct report_options *options;
    const struct templates *templates;
    struct summary summary;
    struct attribution attribution;
    struct health health;
};

/* The view must not be reversed. All three must outlive the report. */
void report_build(struct report *report, struct view *view, const struct report_options *options,
                  const struct templates *templates);
void report_free(struct report *report);

/* `graph_file` is the SVG beside the report, or NULL. Tables and names are shortened as far as it
 * takes to stay within `max_length`, and the report then says so. */
bool report_write_markdown(const struct report *report, const char *graph_file, struct buffer *out,
                           struct error *err);

/* `svg` goes into the page, and is empty if there is nothing to draw. */
bool report_write_html(const struct report *report, struct span svg, struct buffer *out,
                       struct error *err);

#endif
