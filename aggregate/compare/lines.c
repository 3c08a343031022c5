#include "aggregate/compare/lines.h"

#include <stdlib.h>

#include "aggregate/statistics/alignment.h"

enum { MOST_ALIGNED = 1000 };
static const double LEAST_PART_OF_GROWTH = 0.1;

/* One side's source of the function. */
struct source {
    struct run_line start;  /* Only its file and start line count. */
    struct registry series; /* Each item is a line's number, as 8 bytes, and then its series. */
    struct weighed_lines lines;
};

struct line_series {
    int64_t number;
    struct amount amounts[];
};

/* Functions of one name are one here. The one with the heaviest line stands for them. */
static struct run_line find_start(const struct run_table *table, uint32_t function, enum side side)
{
    struct run_line best = {0};
    for (const struct run *run = table->runs; run < table->runs + table->count; run++)
        for (size_t i = 0; run->side == side && i < run->lines.count; i++)
            if (table->function_of[run->lines.items[i].function] == function &&
                (!best.file || run->lines.items[i].tally.weight > best.tally.weight))
                best = run->lines.items[i];
    return best;
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(((const struct weighed_line *)a)->number,
                   ((const struct weighed_line *)b)->number);
}

static struct line_series *series_at(struct source *source, int64_t number, size_t runs)
{
    return registry_intern(&source->series, &number, sizeof number,
                           sizeof(struct line_series) + runs * sizeof(struct amount));
}

static struct source read_source(const struct changes *changes, uint32_t function, enum side side)
{
    const struct run_table *table = changes->table;
    struct source source = {.start = find_start(table, function, side)};
    for (size_t r = 0; r < table->count; r++) {
        const struct run *run = &table->runs[r];
        for (size_t i = 0; run->side == side && i < run->lines.count; i++) {
            struct run_line line = run->lines.items[i];
            if (table->function_of[line.function] == function && line.line && line.tally.weight &&
                line.file == source.start.file && line.start_line == source.start.start_line)
                amount_add(&series_at(&source, (int64_t)line.line - line.start_line, table->count)
                                ->amounts[r],
                           run_amount(run, line.tally));
        }
    }
    for (size_t i = 0; i < source.series.count; i++) {
        const struct line_series *series = source.series.items[i];
        struct change change = noise_model_test(&changes->noise_model, series->amounts, false);
        if (change.before + change.after > 0)
            ARRAY_PUSH(source.lines,
                       (struct weighed_line){series->number, change.before + change.after});
    }
    ARRAY_SORT(source.lines, compare_numbers);
    return source;
}

static int compare_growth(const void *left, const void *right)
{
    const struct line_change *a = left, *b = right;
    int order = COMPARE(growth(b->change), growth(a->change));
    return order ? order : COMPARE(a->lines[HEAD], b->lines[HEAD]);
}

static void list_grown(const struct changes *changes, struct source *sources, double least,
                       struct source_lines *result)
{
    size_t runs = changes->table->count,
           *matches = align_lines(&sources[BASE].lines, &sources[HEAD].lines);
    for (size_t j = 0; j < sources[HEAD].lines.count; j++) {
        int64_t number = sources[HEAD].lines.items[j].number;
        struct amount *series = series_at(&sources[HEAD], number, runs)->amounts;
        struct line_change line = {.lines[HEAD] =
                                       (uint32_t)(number + sources[HEAD].start.start_line)};
        if (matches[j] != NO_MATCH) {
            number = sources[BASE].lines.items[matches[j]].number;
            line.lines[BASE] = (uint32_t)(number + sources[BASE].start.start_line);
            memcpy(series, series_at(&sources[BASE], number, runs)->amounts,
                   changes->table->counts[BASE] * sizeof *series);
        }
        line.change = noise_model_test(&changes->noise_model, series, false);
        if (leans(line.change, 1) && growth(line.change) >= least)
            ARRAY_PUSH(result->grown, line);
    }
    ARRAY_SORT(result->grown, compare_growth);
    free(matches);
}

struct source_lines lines_compare(const struct changes *changes, uint32_t function,
                                  struct change change)
{
    struct source sources[SIDES] = {read_source(changes, function, BASE),
                                    read_source(changes, function, HEAD)};
    struct run_line start = sources[sources[HEAD].start.file ? HEAD : BASE].start;
    struct source_lines result = {
        start.file, start.start_line ? start.start_line : start.line, {0}};
    /* A base with weight and no lines would make every line of the head look new. */
    bool has_lines =
        sources[BASE].lines.count || !(changes->functions[function].charged.before > 0);
    if (growth(change) > 0 && has_lines &&
        sources[BASE].lines.count + sources[HEAD].lines.count <= SIDES * MOST_ALIGNED)
        list_grown(changes, sources, LEAST_PART_OF_GROWTH * growth(change), &result);
    for (enum side side = BASE; side < SIDES; side++) {
        registry_free(&sources[side].series);
        free(sources[side].lines.items);
    }
    return result;
}
