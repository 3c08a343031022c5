#include "aggregate/commits/measurement.h"

#include <math.h>
#include <stdlib.h>

static double direction_of(struct change change)
{
    return has_grown(change) - has_shrunk(change);
}

/* The largest that goes the way of the total, if that has one. */
static const struct finding *largest_finding(const struct comparison *comparison, double direction)
{
    static const enum finding_kind kinds[] = {FINDING_REGRESSION, FINDING_ACCEPTED,
                                              FINDING_IMPROVEMENT};
    const struct finding *largest = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct finding *first = comparison->findings[kinds[i]].items;
        if (!comparison->findings[kinds[i]].count || first->row->status == STATUS_UNCHANGED ||
            direction * growth(first->change) < 0)
            continue;
        if (!largest || fabs(growth(first->change)) > fabs(growth(largest->change)))
            largest = first;
    }
    return largest;
}

static struct step step_in(const struct measurement *measurement, enum measure measure,
                           struct change change, const struct finding *blamed)
{
    struct step step = {.exists = true,
                        .measure = measure,
                        .percent = measurement_percent(measurement, measure, growth(change)),
                        .margin = measurement_percent(measurement, measure, change.noise)};
    if (!blamed)
        return step;
    step.function = blamed->row->function->name;
    if (touch_is_known(blamed->touch))
        step.is_touched = blamed->touch.kind == TOUCH_ITSELF ? ANSWER_YES : ANSWER_NO;
    return step;
}

static struct step step_of_total(const struct comparison *comparison,
                                 const struct measurement *measurement)
{
    struct change total = measurement->measures[MEASURE_TOTAL];
    double direction = comparison->changes.options->shares ? 0 : direction_of(total);
    bool is_large = direction != 0 &&
                    fabs(growth(total)) >= total.before * comparison->changes.total_limit / 100;
    const struct finding *blamed = largest_finding(comparison, is_large ? direction : 0);
    if (blamed)
        return step_in(measurement, MEASURE_TOTAL, blamed->change, blamed);
    return is_large ? step_in(measurement, MEASURE_TOTAL, total, NULL) : (struct step){0};
}

/* Whether going back would fail a gate of this percentage. */
static bool undoes(struct change change, double limit)
{
    return has_shrunk(change) && change.before >= change.after * (1 + limit / 100);
}

static struct step step_of(const struct comparison *comparison,
                           const struct measurement *measurement)
{
    const struct compare_options *options = comparison->changes.options;
    const struct gates *gates = &comparison->verdict.gates;
    struct change wall = measurement->measures[MEASURE_WALL],
                  memory = measurement->measures[MEASURE_MEMORY];
    struct step step = step_of_total(comparison, measurement);
    if (options->shares)
        return step;
    if (gates->wall == GATE_FAILED && (gates->is_waiting || !step.exists))
        return step_in(measurement, MEASURE_WALL, wall,
                       comparison->wait.row ? &comparison->wait : NULL);
    if (step.exists)
        return step;
    if (undoes(wall, options->gate_wall))
        return step_in(measurement, MEASURE_WALL, wall, NULL);
    if (gates->memory == GATE_FAILED || undoes(memory, options->gate_memory))
        return step_in(measurement, MEASURE_MEMORY, memory, NULL);
    return step;
}

static double importance_of(const struct row *row)
{
    struct change change = row->tested->charged;
    return row->status == STATUS_UNCHANGED ? -1 / (1 + change.before + change.after)
                                           : fabs(growth(change));
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    int order = COMPARE(importance_of(b), importance_of(a));
    return order ? order : shown_function_compare(a->function, b->function);
}

static void list_functions(const struct blame *blame, struct registry *texts,
                           struct measurement *measurement)
{
    size_t count = blame->changes->table->totals_only ? 0 : blame_row_count(blame);
    struct row *rows = alloc_copy(blame->rows, count * sizeof *rows);
    sort_items(rows, count, sizeof *rows, compare_rows);
    for (size_t i = 0; i < count && measurement->function_count < MOST_MEASURED_FUNCTIONS; i++) {
        struct change change = rows[i].tested->charged;
        if (change.before + change.after > 0)
            measurement->functions[measurement->function_count++] = (struct measured_function){
                registry_text(texts, span_of(rows[i].function->name)), change};
    }
    free(rows);
}

struct measurement measurement_of(const struct comparison *comparison, struct registry *texts)
{
    struct measurement measurement = {.outcome = comparison->verdict.outcome,
                                      .pairs = comparison->table.counts[BASE],
                                      .threshold = comparison->changes.options->threshold,
                                      .measures = {comparison->changes.whole,
                                                   comparison->resources[RESOURCE_WALL].change,
                                                   comparison->resources[RESOURCE_MEMORY].change}};
    measurement.step = step_of(comparison, &measurement);
    if (measurement.step.function)
        measurement.step.function = registry_text(texts, span_of(measurement.step.function));
    list_functions(&comparison->blame, texts, &measurement);
    return measurement;
}

const struct change *measurement_function(const struct measurement *measurement, const char *name)
{
    for (size_t i = 0; i < measurement->function_count; i++)
        if (strcmp(measurement->functions[i].name, name) == 0)
            return &measurement->functions[i].change;
    return NULL;
}
