#include "aggregate/compare/lines.h"

#include <math.h>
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

/* Overloads, closures and static functions of one name are one function to the comparison. Each of
 * them is a namesake. */
struct namesake {
    const char *file; /* With `start_line`, the key. */
    int64_t start_line;
    struct run_line heaviest;
    double weight; /* In a mean run. */
};

struct namesakes {
    struct namesake *items;
    size_t count, capacity;
};

/* The two builds may be in different directories, so only the names of the files count. */
static int compare_namesakes(const void *left, const void *right)
{
    const struct namesake *a = left, *b = right;
    int order = strcmp(span_basename(span_of(a->file)).at, span_basename(span_of(b->file)).at);
    return order ? order : COMPARE(a->start_line, b->start_line);
}

static struct namesakes list_namesakes(const struct changes *changes, uint32_t function,
                                       enum side side)
{
    const struct run_table *table = changes->table;
    struct registry found = {0};
    for (size_t r = 0; r < table->count; r++) {
        const struct run *run = &table->runs[r];
        for (size_t i = 0; run->side == side && i < run->lines.count; i++) {
            struct run_line line = run->lines.items[i];
            if (table->function_of[line.function] != function)
                continue;
            struct namesake key = {.file = line.file, .start_line = line.start_line},
                            *one = registry_intern(&found, &key,
                                                   offsetof(struct namesake, heaviest), sizeof key);
            if (!one->heaviest.file || line.tally.weight > one->heaviest.tally.weight)
                one->heaviest = line;
            one->weight += run_amount(run, line.tally).weight /
                           changes->noise_model.speeds.divisors[r] / (double)table->counts[side];
        }
    }
    struct namesakes namesakes = {0};
    for (size_t i = 0; i < found.count; i++)
        ARRAY_PUSH(namesakes, *(struct namesake *)found.items[i]);
    ARRAY_SORT(namesakes, compare_namesakes);
    registry_free(&found);
    return namesakes;
}

/* With as many on both sides they match in order. Otherwise it is the nearest in the same file. */
static struct namesake match_namesake(const struct namesakes *from, size_t index,
                                      const struct namesakes *others)
{
    struct namesake one = from->items[index], best = {0};
    if (from->count == others->count)
        return others->items[index];
    for (size_t i = 0; i < others->count; i++) {
        const struct namesake *at = &others->items[i];
        struct namesake moved = {.file = at->file, .start_line = one.start_line};
        if (compare_namesakes(&one, &moved) == 0 &&
            (!best.file ||
             llabs(at->start_line - one.start_line) < llabs(best.start_line - one.start_line)))
            best = *at;
    }
    return best;
}

/* The namesake that gained most on the `larger` side stands for them all. */
static void find_starts(const struct changes *changes, uint32_t function, enum side larger,
                        struct run_line starts[SIDES])
{
    struct namesakes all[SIDES] = {list_namesakes(changes, function, BASE),
                                   list_namesakes(changes, function, HEAD)};
    larger = all[larger].count ? larger : !larger;
    double most = -INFINITY;
    for (size_t i = 0; i < all[larger].count; i++) {
        struct namesake one = all[larger].items[i],
                        other = match_namesake(&all[larger], i, &all[!larger]);
        if (one.weight - other.weight > most) {
            most = one.weight - other.weight;
            starts[larger] = one.heaviest;
            starts[!larger] = other.heaviest;
        }
    }
    free(all[BASE].items);
    free(all[HEAD].items);
}

static struct source_start start_of(struct run_line line)
{
    return (struct source_start){line.file, line.start_line};
}

void lines_find_starts(const struct changes *changes, uint32_t function, double growth,
                       struct source_start starts[SIDES])
{
    struct run_line found[SIDES] = {{0}};
    find_starts(changes, function, growth > 0 ? HEAD : BASE, found);
    for (enum side side = BASE; side < SIDES; side++)
        starts[side] = start_of(found[side]);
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

static struct source read_source(const struct changes *changes, uint32_t function, enum side side,
                                 struct run_line start)
{
    const struct run_table *table = changes->table;
    struct source source = {.start = start};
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
    struct run_line starts[SIDES] = {{0}};
    find_starts(changes, function, growth(change) > 0 ? HEAD : BASE, starts);
    struct source sources[SIDES] = {read_source(changes, function, BASE, starts[BASE]),
                                    read_source(changes, function, HEAD, starts[HEAD])};
    struct run_line start = starts[starts[HEAD].file ? HEAD : BASE];
    struct source_lines result = {.file = start.file,
                                  .line = start.start_line ? start.start_line : start.line,
                                  .starts = {start_of(starts[BASE]), start_of(starts[HEAD])}};
    /* A base with weight and no lines would make every line of the head look new. */
    bool has_lines =
        sources[BASE].lines.count || !(changes->functions[function].charged.before > 0);
    if (growth(change) > 0 && has_lines &&
        sources[BASE].lines.count + sources[HEAD].lines.count <= (size_t)SIDES * MOST_ALIGNED)
        list_grown(changes, sources, LEAST_PART_OF_GROWTH * growth(change), &result);
    for (enum side side = BASE; side < SIDES; side++) {
        registry_free(&sources[side].series);
        free(sources[side].lines.items);
    }
    return result;
}
