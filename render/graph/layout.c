#include "render/graph/layout.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"

void layout_build(struct layout *layout, const struct view *view, const struct tree *tree,
                  const struct tally *totals, uint64_t least_weight, uint32_t most_rows)
{
    uint32_t *ranks = frames_ranks(&view->frames);
    *layout = (struct layout){.rows = 1};
    ARRAY_PUSH(layout->boxes, (struct box){.node = TREE_TOP, .total = totals[TREE_TOP]});

    uint64_t passed = 0;
    struct walk walk = walk_begin(tree, ranks);
    while (walk_next(&walk)) {
        struct tally total = totals[walk.node];
        bool wide = total.weight && total.weight >= least_weight,
             drawn = wide && walk.depth < most_rows;
        if (!walk.entering) {
            passed += drawn ? tree_self(tree, walk.node).weight : total.weight;
        } else if (drawn) {
            ARRAY_PUSH(layout->boxes, (struct box){walk.node, walk.depth, passed, total, false});
            layout->rows = walk.depth < layout->rows ? layout->rows : walk.depth + 1;
        } else {
            if (wide)
                layout->too_deep = layout->boxes.items[layout->boxes.count - 1].continues = true;
            walk_skip_children(&walk);
        }
    }
    walk_end(&walk);
    free(ranks);
}

void layout_free(struct layout *layout)
{
    free(layout->boxes.items);
}
