/* The report on one profile, from templates/report.md. */
#ifndef FLAMEFOLD_RENDER_REPORT_REPORT_H
#define FLAMEFOLD_RENDER_REPORT_REPORT_H

#include "aggregate/totals/attribution.h"
#include "aggregate/totals/health.h"
#include "aggregate/totals/hot_paths.h"
#include "aggregate/totals/hot_spots.h"
#include "aggregate/totals/summary.h"
#include "aggregate/totals/timeline.h"
#include "aggregate/totals/usage.h"
#include "render/report/document.h"

/* The figures, worked out once for any number of outputs. */
struct report {
    const struct view *view;
    const struct report_options *options;
    const struct templates *templates;
    struct summary summary;
    struct attribution attribution;
    struct hot_spots hot_spots;
    struct timeline timeline;
    struct health health;
    struct usage usage;
    struct checks checks;
    bool *is_relay; /* By function; see fan_out_find_relays(). */
    struct hot_paths hot_paths;
};

/* The view must keep its places, and not be reversed. The arguments must outlive the report. */
void report_build(struct report *report, const struct view *view,
                  const struct report_options *options, const struct check_options *limits,
                  const struct templates *templates);
void report_free(struct report *report);

struct document report_document(const struct report *report, const struct notes *notes);

/* Only the headline of that document, as Markdown. */
void report_write_headline(const struct document *document, struct buffer *out);

#endif
