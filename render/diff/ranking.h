/* The order of the functions in a comparison's tables. */
#ifndef FLAMEFOLD_RENDER_DIFF_RANKING_H
#define FLAMEFOLD_RENDER_DIFF_RANKING_H

#include "aggregate/compare/blame.h"

struct rows {
    const struct row **items; /* The caller frees them. */
    size_t count, capacity;
};

enum ranking { RANK_BY_CHANGE, RANK_BY_SIZE };

/* `with_uncharged` includes those that nothing is charged to: mere callers, and library functions
 * that only own code calls. */
struct rows rank_rows(const struct blame *blame, enum ranking ranking, bool with_uncharged);

#endif
