/* Makes a page's event smaller. Frames lighter than `least_weight` are replaced by one called
 * OMITTED_FRAMES. A stack keeps its leaf if that function's self weight, over all stacks, is at
 * least `least_weight`, so the self weights of such functions stay exact. */
#ifndef FLAMEFOLD_RENDER_PAGE_THINNING_H
#define FLAMEFOLD_RENDER_PAGE_THINNING_H

#include "render/store/page_profile.h"

#define OMITTED_FRAMES "[omitted frames]"

/* It must not move, and borrows from the event that it was made from. */
struct thinned_event {
    struct page_event event;
    struct view view;
};

void thinned_event_make(struct thinned_event *thinned, const struct page_event *whole,
                        uint64_t least_weight);
void thinned_event_free(struct thinned_event *thinned);

#endif
