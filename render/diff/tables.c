/* The sections of a comparison that are tables. */
#include "render/diff/diff.h"

#include <math.h>
#include <stdlib.h>

#include "render/diff/figures.h"
#include "render/diff/ranking.h"

/* A unit of work may take less than a nanosecond. */
static struct figure figure_of_resource(double amount, enum unit unit)
{
    return unit == UNIT_NANOSECONDS && amount < 100
               ? figure_format("%.3g ns", amount)
               : figure_weight((uint64_t)fmin(round(amount), 0x1p63), unit);
}

static void add_outcome(const struct comparison *c, struct table *table, struct change change,
                        enum gate gate)
{
    if (change.noise < change.before || has_grown(change))
        table_add(table, diff_own_interval(c, change).text);
    else
        table_printf(table, "%s, too few runs to tell", diff_relative(change).text);
    table_add(table, gate == GATE_FAILED ? "fails" : NULL);
}

static void add_resource(const struct comparison *c, struct table *table, enum resource resource,
                         enum gate gate)
{
    static const char *const names[] = {"CPU time", "Wall time", "Peak memory", "CPU time alone",
                                        "Wall time, less waits for a CPU"};
    struct change change = c->resources[resource].change;
    enum unit unit = resource == RESOURCE_MEMORY ? UNIT_BYTES : UNIT_NANOSECONDS;
    bool is_per_work = c->table.work > 0 && resource != RESOURCE_MEMORY;
    double work = is_per_work ? c->table.work : 1;
    if (!c->resources[resource].runs)
        return;
    table_printf(table, "%s%s", names[resource], is_per_work ? " for each unit of work" : "");
    table_add(table, figure_of_resource(change.before / work, unit).text);
    table_add(table, figure_of_resource(change.after / work, unit).text);
    add_outcome(c, table, change, gate);
}

void diff_write_resources(const struct section_context *section, struct buffer *out)
{
    static const struct column columns[] = {{"Measure", COLUMN_WORDS}, {"Base", COLUMN_NUMBER},
                                            {"Head", COLUMN_NUMBER},   {"Change", COLUMN_NUMBER},
                                            {"Gate", COLUMN_WORDS},    {0}};
    const struct comparison *c = section->document->comparison;
    const struct resource_change *resources = c->resources;
    struct table table = {.columns = columns};
    if (!resources[RESOURCE_CPU].is_total) {
        table_add(&table, "Total");
        table_add(&table, diff_weight(c, c->changes.whole.before).text);
        table_add(&table, diff_weight(c, c->changes.whole.after).text);
        add_outcome(c, &table, c->changes.whole, c->verdict.gates.total);
    }
    add_resource(c, &table, RESOURCE_CPU,
                 resources[RESOURCE_CPU].is_total ? c->verdict.gates.total : GATE_PASSED);
    /* One CPU hides what threads cost each other. */
    struct change alone = resources[RESOURCE_CPU_ALONE].change,
                  wall = resources[RESOURCE_WALL].change;
    if (c->table.experiment == PAIRS_TOGETHER &&
        (alone.before > wall.before || alone.after > wall.after))
        add_resource(c, &table, RESOURCE_CPU_ALONE, GATE_PASSED);
    add_resource(c, &table, RESOURCE_WALL, c->verdict.gates.wall);
    struct change unqueued = resources[RESOURCE_UNQUEUED].change;
    if (unqueued.before + unqueued.after < 0.9 * (wall.before + wall.after))
        add_resource(c, &table, RESOURCE_UNQUEUED, GATE_PASSED);
    add_resource(c, &table, RESOURCE_MEMORY, c->verdict.gates.memory);
    section_finish_table(section, &table, 0, "", out);
}

static void add_remark(const struct section_context *section, struct table *table,
                       const struct row *row)
{
    struct buffer cell = {0};
    if (row->cause) {
        buffer_add_text(&cell, "because of ");
        section_write_name(section, row->cause->function->name, true, &cell);
    } else if (row->partner && row->status == STATUS_MOVED) {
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

/* A ratio is shown only where it is more than noise. */
static void write_rows(const struct section_context *section, struct rows rows, struct buffer *out)
{
    static const struct column columns[] = {{"Function", COLUMN_NAME},
                                            {"Status", COLUMN_WORDS},
                                            {"Before → after", COLUMN_NUMBER},
                                            {"Change", COLUMN_NUMBER},
                                            {"Of itself", COLUMN_NUMBER},
                                            {"", COLUMN_MARKUP},
                                            {0}};
    const struct comparison *c = section->document->comparison;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < rows.count && i < section->rows; i++) {
        const struct row *row = rows.items[i];
        struct change change = row_change(row);
        bool has_changed = row->status != STATUS_UNCHANGED;
        table_add(&table, section_fit_name(section, row->function->name));
        table_add(&table, has_changed ? status_name(row->status) : "within noise");
        table_printf(&table, "%s → %s", diff_share(c, change.before).text,
                     diff_share(c, change.after).text);
        table_add(&table, diff_interval(c, change).text);
        table_add(&table, has_changed ? diff_relative(change).text : NULL);
        add_remark(section, &table, row);
    }
    section_finish_table(section, &table, rows.count, "more function", out);
    free(rows.items);
}

void section_changes(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    struct rows rows = rank_rows(&section->document->comparison->blame, RANK_BY_CHANGE, false);
    while (rows.count && rows.items[rows.count - 1]->status == STATUS_UNCHANGED)
        rows.count--;
    write_rows(section, rows, out);
}

void section_largest(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    write_rows(section, rank_rows(&section->document->comparison->blame, RANK_BY_SIZE, false), out);
}
