/* The order of the functions in a comparison's tables. */
#include "aggregate/compare/comparison.h"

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

struct rows comparison_rank(const struct comparison *comparison, enum ranking ranking)
{
    struct rows rows = {0};
    for (size_t i = 0; i < run_set_function_count(comparison->run_set); i++) {
        const struct row *row = &comparison->rows[i];
        bool is_only_thread =
            row->function->kind == FRAME_GROUP && !(row->self.before + row->self.after > 0);
        if (row->total.before + row->total.after > 0 && !is_only_thread)
            ARRAY_PUSH(rows, row);
    }
    ARRAY_SORT(rows, ranking == RANK_BY_CHANGE ? compare_by_change : compare_by_size);
    return rows;
}
