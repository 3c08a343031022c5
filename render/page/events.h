/* What a page's explorer is to show, from a view or from a comparison. */
#ifndef FLAMEFOLD_RENDER_PAGE_EVENTS_H
#define FLAMEFOLD_RENDER_PAGE_EVENTS_H

#include "aggregate/compare/comparison.h"
#include "render/store/page_profile.h"

/* The view must keep its places. `texts` gets the names of the threads. */
struct page_event page_event_of_view(const struct view *view, struct registry *texts);

/* The first marks, which the page's legend shows. */
enum { MARK_UNTESTED, MARK_NOISE, MARK_MORE, MARK_LESS };

/* Its weights are those of a mean run times `scale`. `colours` must be empty. It gets the colours
 * of the changes, and a mark is an index into it. */
struct page_event page_event_of_comparison(const struct comparison *comparison, double scale,
                                           struct registry *colours);

void page_event_free(struct page_event *event);

#endif
