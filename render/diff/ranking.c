#include "render/diff/ranking.h"

#include <math.h>

/* Those that changed come first, and of those the user's own. */
static int compare_by_change(const void *left, const void *right)
{
    const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
    int order = COMPARE(a->status == STATUS_UNCHANGED, b->status == STATUS_UNCHANGED);
    if (!order)
        order = COMPARE(b->function->own, a->function->own);
    if (!order)
        order = COMPARE(fabs(growth(row_change(b))), fabs(growth(row_change(a))));
    return order ? order : shown_function_compare(a->function, b->function);
}

static int compare_by_size(const void *left, const void *right)
{
    const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
    struct change first = row_change(a), second = row_change(b);
    int order = COMPARE(second.before + second.after, first.before + first.after);
    return order ? order : shown_function_compare(a->function, b->function);
}

static bool has_weight(struct change change)
{
    return change.before + change.after > 0;
}

struct rows rank_rows(const struct blame *blame, enum ranking ranking, bool with_uncharged)
{
    struct rows rows = {0};
    for (const struct row *row = blame->rows; row < blame->rows + blame_row_count(blame); row++) {
        bool is_only_thread = row->function->kind == FRAME_GROUP && !has_weight(row->tested->self);
        bool is_charged = row->by_total || has_weight(row->tested->charged);
        if (has_weight(row->tested->total) && !is_only_thread && (with_uncharged || is_charged))
            ARRAY_PUSH(rows, row);
    }
    ARRAY_SORT(rows, ranking == RANK_BY_CHANGE ? compare_by_change : compare_by_size);
    return rows;
}
