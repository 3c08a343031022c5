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

static void add_remark(const struct section_context *section, struct table *table,
                       const struct row *row)
{
    struct buffer cell = {0};
    if (row->cause) {
        buffer_add_text(&cell, "because of ");
        section_write_name(section, row->cause->function->name, true, &cell);
    } else if (row->partner && (row->status == STATUS_MOVED || row->excused)) {
        buffer_add_text(&cell, row->excused ? "from " : "to ");
        section_write_name(section, row->partner->function->name, true, &cell);
    } else if (row->by_total) {
        buffer_add_text(&cell, "with what it calls");
    } else if (!row->function->own) {
        buffer_add_text(&cell, "not your code");
    }
    table_add(table, buffer_text(&cell));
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
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    struct rows rows = comparison_rank(c, RANK_BY_CHANGE);
    struct table table = {.columns = columns};
    size_t count = 0;
    for (; count < rows.count && rows.items[count]->status != STATUS_UNCHANGED; count++) {
        const struct row *row = rows.items[count];
        if (count >= section->rows)
            continue;
        table_add(&table, section_fit_name(section, row->function->name));
        table_add(&table, status_name(row->status));
        add_change(c, &table, row_change(row));
        add_remark(section, &table, row);
    }
    section_finish_table(section, &table, count, "more function", out);
    free(rows.items);
}

void section_largest(void *context, struct buffer *out)
{
    static const struct column columns[] = {
        {"Function", COLUMN_NAME}, {"Status", COLUMN_WORDS},     {"Self", COLUMN_NUMBER},
        {"Change", COLUMN_NUMBER}, {"Of itself", COLUMN_NUMBER}, {"Total", COLUMN_NUMBER},
        {"Change", COLUMN_NUMBER}, {"Of itself", COLUMN_NUMBER}, {0}};
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    struct rows rows = comparison_rank(c, RANK_BY_SIZE);
    struct table table = {.columns = columns};
    for (size_t i = 0; i < rows.count && i < section->rows; i++) {
        table_add(&table, section_fit_name(section, rows.items[i]->function->name));
        table_add(&table, status_name(rows.items[i]->status));
        add_change(c, &table, rows.items[i]->self);
        add_change(c, &table, rows.items[i]->total);
    }
    section_finish_table(section, &table, rows.count, "more function", out);
    free(rows.items);
}
