/* Which of a function's lines there is room for. */
#include "render/show/show.h"

#include <stdlib.h>

static int compare_weights(const void *left, const void *right)
{
    const struct line_weight *a = *(const struct line_weight *const *)left,
                             *b = *(const struct line_weight *const *)right;
    int order = tally_compare(a->total, b->total);
    return order ? order : COMPARE(a, b);
}

static int compare_places(const void *left, const void *right)
{
    return COMPARE(*(const struct line_weight *const *)left,
                   *(const struct line_weight *const *)right);
}

struct line_weights show_heaviest_lines(const struct portrait *portrait, size_t rows)
{
    ARRAY(const struct line_weight *) chosen = {0};
    for (size_t i = 0; i < portrait->lines.count; i++)
        ARRAY_PUSH(chosen, &portrait->lines.items[i]);
    ARRAY_SORT(chosen, compare_weights);
    chosen.count = chosen.count < rows ? chosen.count : rows;
    ARRAY_SORT(chosen, compare_places);
    struct line_weights lines = {0};
    for (size_t i = 0; i < chosen.count; i++)
        ARRAY_PUSH(lines, *chosen.items[i]);
    free(chosen.items);
    return lines;
}
