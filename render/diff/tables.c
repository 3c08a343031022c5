/* The sections of a comparison that are tables. */
#include "render/diff/diff.h"

#include <stdlib.h>

#include "render/diff/figures.h"

static void add_change(const struct comparison *c, struct table *table, struct change change)
{
    table_printf(table, "%s → %s", diff_share(c, change.before).text,
                 diff_share(c, change.after).text);
    table_add(table, diff_interval(c, change).text);
    table_add(table, diff_relative(change).text);
}

static void add_remark(const struct rendition *r, struct table *table, const struct row *row)
{
    const struct row *other = row->cause                                    ? row->cause
                              : row->status == STATUS_MOVED || row->excused ? row->partner
                                                                            : NULL;
    struct buffer cell = {0};
    if (other) {
        buffer_add_text(&cell, row->cause ? "because of " : row->excused ? "from " : "to ");
        rendition_name(r, other->function->name, true, &cell);
    }
    table_add(table, other                ? buffer_text(&cell)
                     : row->by_total      ? "with what it calls"
                     : row->function->own ? NULL
                                          : "not your code");
    buffer_free(&cell);
}

void section_changes(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Function", COLUMN_NAME},
                                            {"Status", COLUMN_WORDS},
                                            {"Before → after", COLUMN_NUMBER},
                                            {"Change", COLUMN_NUMBER},
                                            {"Of itself", COLUMN_NUMBER},
                                            {"", COLUMN_MARKUP},
                                            {0}};
    const struct rendition *r = context;
    const struct comparison *c = r->document->comparison;
    struct rows rows = comparison_rank(c, RANK_BY_CHANGE);
    struct table table = {.columns = columns};
    size_t count = 0;
    for (; count < rows.count && rows.items[count]->status != STATUS_UNCHANGED; count++) {
        const struct row *row = rows.items[count];
        if (count >= r->rows)
            continue;
        table_add(&table, rendition_fit(r, row->function->name));
        table_add(&table, status_name(row->status));
        add_change(c, &table, row_change(row));
        add_remark(r, &table, row);
    }
    rendition_finish_table(r, &table, count, "more function", out);
    free(rows.items);
}

void section_largest(void *context, struct buffer *out)
{
    static const struct column columns[] = {
        {"Function", COLUMN_NAME}, {"Status", COLUMN_WORDS},     {"Self", COLUMN_NUMBER},
        {"Change", COLUMN_NUMBER}, {"Of itself", COLUMN_NUMBER}, {"Total", COLUMN_NUMBER},
        {"Change", COLUMN_NUMBER}, {"Of itself", COLUMN_NUMBER}, {0}};
    const struct rendition *r = context;
    const struct comparison *c = r->document->comparison;
    struct rows rows = comparison_rank(c, RANK_BY_SIZE);
    struct table table = {.columns = columns};
    for (size_t i = 0; i < rows.count && i < r->rows; i++) {
        table_add(&table, rendition_fit(r, rows.items[i]->function->name));
        table_add(&table, status_name(rows.items[i]->status));
        add_change(c, &table, rows.items[i]->self);
        add_change(c, &table, rows.items[i]->total);
    }
    rendition_finish_table(r, &table, rows.count, "more function", out);
    free(rows.items);
}
