#include "aggregate/compare/likeness.h"

#include <math.h>

static const double NOTABLE_UNNAMED = 0.05;

static void convert(struct pool *pool, struct run *run, const struct run *model)
{
    double period = model->total.weight / model->total.samples;
    bool counts_samples = fabs(log(run->total.weight * period / model->total.weight)) <
                          fabs(log(run->total.weight / model->total.weight));
    if (counts_samples) {
        run->worth *= period;
        run->total.weight *= period;
    }
    profile_add_note(
        &pool->profile,
        (struct note){
            run->input.path,
            counts_samples
                ? "its weights have no unit, and are taken for counts of samples at the other "
                  "runs' rate"
                : "its weights have no unit, and are taken to be in that of the other runs",
            NULL, false});
}

/* stackcollapse gives counts or periods, depending on what perf script printed. */
static void match_counts_to_periods(struct pool *pool)
{
    struct run *runs = pool->runs.items, *end = runs + pool->runs.count, *model = runs;
    for (struct run *run = runs; run < end; run++)
        model = run->total.weight > model->total.weight ? run : model;
    const double unlike = 100;
    for (struct run *run = runs; run < end; run++)
        if (run->sample_weight == 1 && model->sample_weight > unlike &&
            run->total.weight * unlike < model->total.weight)
            convert(pool, run, model);
}

void likeness_match_units(struct pool *pool)
{
    if (pool->view.unit == UNIT_UNKNOWN)
        match_counts_to_periods(pool);
    struct run *runs = pool->runs.items, *end = runs + pool->runs.count, *model = runs;
    while (model < end && (model->unit == UNIT_UNKNOWN || model->unit != pool->view.unit ||
                           !(model->total.weight > 0)))
        model++;
    for (struct run *run = runs; model < end && run < end; run++)
        if (run->unit != model->unit && run->total.weight > 0)
            convert(pool, run, model);
}

static void warn_of_fact(struct pool *pool, enum fact fact, const char *text)
{
    const char *first = NULL;
    for (size_t i = 0; i < pool->runs.count; i++) {
        const char *value = pool->runs.items[i].input.facts[fact];
        if (first && value && value != first) {
            profile_add_note(
                &pool->profile,
                (struct note){NULL, text, profile_format(&pool->profile, "%s and %s", first, value),
                              true});
            return;
        }
        first = first ? first : value;
    }
}

void likeness_warn(struct pool *pool)
{
    warn_of_fact(pool, FACT_CPU,
                 "the runs were recorded on a different CPU, which favours different code");
    warn_of_fact(pool, FACT_ARCHITECTURE, "the runs were recorded on a different architecture");
    warn_of_fact(pool, FACT_KERNEL, "the runs were recorded on a different kernel");
    double before = pool_unnamed(pool, BASE), after = pool_unnamed(pool, HEAD);
    if (fabs(after - before) >= NOTABLE_UNNAMED)
        profile_add_note(
            &pool->profile,
            (struct note){.text = profile_format(&pool->profile,
                                                 "the quality of the symbols differs: %.1f%% of "
                                                 "the base is unnamed, and %.1f%% of the head",
                                                 100 * before, 100 * after),
                          .is_warning = true});
}
