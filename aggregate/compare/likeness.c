#include "aggregate/compare/likeness.h"

#include <math.h>

static const double NOTABLE_UNNAMED = 0.05;

static void convert(struct run_set *run_set, struct run *run, const struct run *model)
{
    double period = model->total.weight / model->total.samples;
    bool counts_samples = fabs(log(run->total.weight * period / model->total.weight)) <
                          fabs(log(run->total.weight / model->total.weight));
    if (counts_samples) {
        run->worth *= period;
        run->total.weight *= period;
    }
    notes_add(
        &run_set->profile.notes,
        (struct note){
            run->input.path,
            counts_samples
                ? "its weights have no unit, and are taken for counts of samples at the other "
                  "runs' rate"
                : "its weights have no unit, and are taken to be in that of the other runs",
            NULL, false});
}

/* stackcollapse gives counts or periods, depending on what perf script printed. */
static void match_counts_to_periods(struct run_set *run_set)
{
    struct run *runs = run_set->runs.items, *end = runs + run_set->runs.count, *model = runs;
    for (struct run *run = runs; run < end; run++)
        model = run->total.weight > model->total.weight ? run : model;
    const double unlike = 100;
    for (struct run *run = runs; run < end; run++)
        if (run->sample_weight == 1 && model->sample_weight > unlike &&
            run->total.weight * unlike < model->total.weight)
            convert(run_set, run, model);
}

void likeness_match_units(struct run_set *run_set)
{
    if (run_set->view.unit == UNIT_UNKNOWN)
        match_counts_to_periods(run_set);
    struct run *runs = run_set->runs.items, *end = runs + run_set->runs.count, *model = runs;
    while (model < end && (model->unit == UNIT_UNKNOWN || model->unit != run_set->view.unit ||
                           !(model->total.weight > 0)))
        model++;
    for (struct run *run = runs; model < end && run < end; run++)
        if (run->unit != model->unit && run->total.weight > 0)
            convert(run_set, run, model);
}

void likeness_match_work(struct run_set *run_set)
{
    struct run *runs = run_set->runs.items, *end = runs + run_set->runs.count;
    size_t with_work = 0;
    double base_work = 0;
    for (const struct run *run = runs; run < end; run++) {
        with_work += run->input.measures.work > 0;
        if (run->side == BASE)
            base_work += run->input.measures.work / (double)run_set->run_counts[BASE];
    }
    run_set->per_work = with_work == run_set->runs.count;
    for (struct run *run = runs; run_set->per_work && run < end; run++) {
        run->worth *= base_work / run->input.measures.work;
        run->total.weight *= base_work / run->input.measures.work;
    }
    if (with_work && !run_set->per_work)
        notes_add(&run_set->profile.notes,
                  (struct note){.text = "only some runs say how much work they did, so all are "
                                        "compared as if they did the same",
                                .is_warning = true});
}

bool likeness_of_recorders(const struct run_set *run_set)
{
    const unsigned telling = BLIND_TO_KERNEL_FRAMES | BLIND_TO_STACKS;
    const struct run *runs = run_set->runs.items;
    for (size_t i = 1; i < run_set->runs.count; i++)
        if ((runs[i].input.blind_spots ^ runs[0].input.blind_spots) & telling)
            return false;
    return true;
}

static void warn_of_fact(struct run_set *run_set, enum fact fact, const char *text)
{
    const char *first = NULL;
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const char *value = run_set->runs.items[i].input.facts[fact];
        if (first && value && value != first) {
            notes_add(&run_set->profile.notes,
                      (struct note){NULL, text,
                                    profile_format(&run_set->profile, "%s and %s", first, value),
                                    true});
            return;
        }
        first = first ? first : value;
    }
}

void likeness_warn(struct run_set *run_set)
{
    warn_of_fact(run_set, FACT_CPU,
                 "the runs were recorded on a different CPU, which favours different code");
    warn_of_fact(run_set, FACT_ARCHITECTURE, "the runs were recorded on a different architecture");
    warn_of_fact(run_set, FACT_KERNEL, "the runs were recorded on a different kernel");
    if (!likeness_of_recorders(run_set))
        notes_add(&run_set->profile.notes,
                  (struct note){.text = UNLIKE_RECORDERS, .is_warning = true});
    double before = run_set_unnamed(run_set, BASE), after = run_set_unnamed(run_set, HEAD);
    if (!run_set->totals_only && fabs(after - before) >= NOTABLE_UNNAMED)
        notes_add(
            &run_set->profile.notes,
            (struct note){.text = profile_format(&run_set->profile,
                                                 "the quality of the symbols differs: %.1f%% of "
                                                 "the base is unnamed, and %.1f%% of the head",
                                                 100 * before, 100 * after),
                          .is_warning = true});
}
