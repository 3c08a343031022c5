/* What the report's slots write. Each takes a struct rendition, and gives Markdown. Tables are the
 * exception: CommonMark has none, so for a page they are given as HTML. */
#ifndef FLAMEFOLD_RENDER_REPORT_SECTIONS_H
#define FLAMEFOLD_RENDER_REPORT_SECTIONS_H

#include "render/figures.h"
#include "render/report/report.h"
#include "render/table.h"

struct rendition {
    const struct report *report;
    bool html;
    size_t rows, name_length; /* What this attempt allows. */
    const char *graph_file;
};

typedef void section_writer(void *rendition, struct buffer *out);

section_writer section_headline, section_health;
section_writer section_own_code, section_functions, section_functions_by_total,
    section_all_functions;
section_writer section_callers, section_lines, section_modules, section_threads, section_recording;
section_writer section_hot_paths;

static inline struct figure rendition_share(const struct rendition *r, struct tally tally)
{
    return figure_percent(tally.weight, r->report->view->total.weight);
}

/* The name, or its start and end if it is too long. Interned. */
const char *rendition_fit(const struct rendition *r, const char *name);

/* A name as code, in a paragraph or in a cell. */
void rendition_name(const struct rendition *r, const char *name, bool in_table, struct buffer *out);

#endif
