/* What the outputs say of a view that has no weight. */
#ifndef FLAMEFOLD_RENDER_COMMON_EMPTY_VIEW_H
#define FLAMEFOLD_RENDER_COMMON_EMPTY_VIEW_H

#include "aggregate/view/view.h"
#include "render/common/figures.h"

/* Why it is empty, as a phrase of our own. */
struct figure empty_view_reason(const struct view *view);

#endif
