#include "aggregate/compare/likeness.h"

#include <math.h>

static double distance(const struct run *run, double factor, const struct run *model)
{
    return fabs(log(run->total.weight * factor / model->total.weight));
}

static void convert(struct run_table *table, struct run *run, const struct run *model)
{
    double period = model->total.weight / model->total.samples, factor = 1;
    /* The model's file may have given milliseconds, say, and this one then may too. */
    double as_given = (double)model->input.unit_factor;
    if (as_given > 1 && distance(run, as_given, model) < distance(run, factor, model))
        factor = as_given;
    bool counts_samples = distance(run, period, model) < distance(run, factor, model);
    run->worth *= counts_samples ? period : factor;
    run->total.weight *= counts_samples ? period : factor;
    const char *text =
        counts_samples ? "its weights have no unit, and are taken for counts of samples at the "
                         "other runs' rate"
                       : "its weights have no unit, and are taken to be in that of the other runs";
    notes_add(&table->notes, (struct note){run->input.path, text, NULL, false});
}

/* stackcollapse gives counts or periods, depending on what perf script printed. */
static void match_counts_to_periods(struct run_table *table)
{
    struct run *runs = table->runs, *end = runs + table->count, *model = runs;
    for (struct run *run = runs; run < end; run++)
        model = run->total.weight > model->total.weight ? run : model;
    const double unlike = 100;
    for (struct run *run = runs; run < end; run++)
        if (run->sample_weight == 1 && model->sample_weight > unlike &&
            run->total.weight * unlike < model->total.weight)
            convert(table, run, model);
}

static void match_units(struct run_table *table)
{
    if (table->view.unit == UNIT_UNKNOWN || table->view.unit == UNIT_SAMPLES)
        match_counts_to_periods(table);
    struct run *runs = table->runs, *end = runs + table->count, *model = runs;
    while (model < end && (model->unit == UNIT_UNKNOWN || model->unit != table->view.unit ||
                           !(model->total.weight > 0)))
        model++;
    for (struct run *run = runs; model < end && run < end; run++)
        if (run->unit != model->unit && run->total.weight > 0)
            convert(table, run, model);
}

static void match_work(struct run_table *table)
{
    struct run *runs = table->runs, *end = runs + table->count;
    size_t with_work = 0;
    double base_work = 0;
    for (const struct run *run = runs; run < end; run++) {
        with_work += run->input.measures.work > 0;
        if (run->side == BASE)
            base_work += run->input.measures.work / (double)table->counts[BASE];
    }
    table->work = with_work == table->count ? base_work : 0;
    for (struct run *run = runs; run < end; run++) {
        run->worth *= run_table_work_factor(table, run->input.measures);
        run->total.weight *= run_table_work_factor(table, run->input.measures);
    }
    if (with_work && with_work < table->count)
        notes_add(&table->notes,
                  (struct note){.text = "only some runs say how much work they did, so all are "
                                        "compared as if they did the same",
                                .is_warning = true});
}

bool likeness_of_recorders(const struct run_table *table)
{
    const unsigned telling = BLIND_TO_KERNEL_FRAMES | BLIND_TO_STACKS;
    const struct run *runs = table->runs;
    for (size_t i = 1; i < table->count; i++)
        if ((runs[i].input.blind_spots ^ runs[0].input.blind_spots) & telling)
            return false;
    return true;
}

static void warn_of_fact(struct run_table *table, enum fact fact, const char *text)
{
    const char *first = NULL;
    for (size_t i = 0; i < table->count; i++) {
        const char *value = table->runs[i].input.facts[fact];
        if (first && value && value != first) {
            notes_add(&table->notes,
                      (struct note){NULL, text,
                                    profile_format(table->profile, "%s and %s", first, value),
                                    true});
            return;
        }
        first = first ? first : value;
    }
}

void likeness_match(struct run_table *table)
{
    match_units(table);
    match_work(table);
    warn_of_fact(table, FACT_CPU,
                 "the runs were recorded on a different CPU, which favours different code");
    warn_of_fact(table, FACT_ARCHITECTURE, "the runs were recorded on a different architecture");
    warn_of_fact(table, FACT_KERNEL, "the runs were recorded on a different kernel");
    if (!likeness_of_recorders(table))
        notes_add(
            &table->notes,
            (struct note){
                .text = "the runs are by unlike recorders, which slow a program by unlike amounts",
                .is_warning = true});
    double before = run_table_unnamed(table, BASE), after = run_table_unnamed(table, HEAD);
    if (fabs(after - before) >= NOTABLE_UNNAMED)
        notes_add(&table->notes, (struct note){.text = profile_format(
                                                   table->profile,
                                                   "the quality of the symbols differs: %.1f%% of "
                                                   "the base is unnamed, and %.1f%% of the head",
                                                   100 * before, 100 * after),
                                               .is_warning = true});
}
