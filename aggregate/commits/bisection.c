#include "aggregate/commits/bisection.h"

#include <math.h>
#include <stdlib.h>

struct stretch {
    size_t from, to, parent;
    size_t parts; /* Into which it must be split, whether its ends differ or not. */
    struct measurement measurement;
    struct step lead; /* Its own step, or one of a longer stretch that it seems to hold. */
    bool is_split;
    bool is_explained; /* A change, or a likely one, was found in it. */
    bool is_in_creep;
};

struct search {
    struct bisection *bisection;
    const struct measurer *measurer;
    ARRAY(struct stretch) stretches; /* Each comes after its parent. */
    bool *is_unusable;               /* By commit. */
};

/* A half that falls short of significance is still followed if it has most of what its parent
 * showed. Otherwise noise in one comparison would end the search. */
static bool seems_to_hold(const struct measurement *measurement, struct step step)
{
    const double most = 2.0 / 3;
    const struct change *change = step.measure == MEASURE_TOTAL && step.function
                                      ? measurement_function(measurement, step.function)
                                      : NULL;
    double percent = measurement_percent(
        measurement, step.measure, growth(change ? *change : measurement->measures[step.measure]));
    return step.exists && fabs(percent) >= measurement->threshold && percent / step.percent > most;
}

static void add_stretch(struct search *search, struct stretch stretch, struct step parents_lead)
{
    if (stretch.measurement.step.exists)
        stretch.lead = stretch.measurement.step;
    else if (seems_to_hold(&stretch.measurement, parents_lead))
        stretch.lead = parents_lead;
    search->bisection->comparisons++;
    ARRAY_PUSH(search->stretches, stretch);
}

/* The middle; then ever further from it, to get out of a long run of broken commits in few builds;
 * and then any. Returns `from` if there is none left. */
static size_t next_candidate(const struct search *search, size_t from, size_t to)
{
    size_t middle = from + (to - from) / 2;
    for (size_t distance = 0; distance < to - from; distance = 2 * distance + !distance) {
        if (middle + distance > from && middle + distance < to &&
            !search->is_unusable[middle + distance])
            return middle + distance;
        if (distance < middle - from && !search->is_unusable[middle - distance])
            return middle - distance;
    }
    for (size_t commit = from + 1; commit < to; commit++)
        if (!search->is_unusable[commit])
            return commit;
    return from;
}

static bool split(struct search *search, size_t index, struct error *err)
{
    const struct measurer *measurer = search->measurer;
    struct stretch whole = search->stretches.items[index];
    for (size_t at; (at = next_candidate(search, whole.from, whole.to)) != whole.from;) {
        size_t parts = whole.parts / 2 + whole.parts % 2;
        struct stretch halves[] = {{.from = whole.from, .to = at, .parent = index, .parts = parts},
                                   {.from = at, .to = whole.to, .parent = index, .parts = parts}};
        bool is_measured = true;
        for (size_t i = 0; i < COUNT_OF(halves) && is_measured; i++)
            if (!measurer->measure(measurer->context, halves[i].from, halves[i].to, at,
                                   &halves[i].measurement, &is_measured, err))
                return false;
        search->is_unusable[at] = !is_measured;
        if (!is_measured)
            continue;
        search->stretches.items[index].is_split = true;
        add_stretch(search, halves[0], whole.lead);
        add_stretch(search, halves[1], whole.lead);
        break;
    }
    return true;
}

static void discover(struct bisection *bisection, enum discovery_kind kind,
                     const struct stretch *stretch)
{
    struct discovery discovery = {kind, stretch->from, stretch->to, stretch->measurement};
    size_t at = bisection->discoveries.count;
    ARRAY_PUSH(bisection->discoveries, discovery);
    struct discovery *items = bisection->discoveries.items;
    for (; at > 0 && items[at - 1].to > discovery.to; at--)
        items[at] = items[at - 1];
    items[at] = discovery;
}

static void conclude_unsplit(struct bisection *bisection, const struct stretch *stretch)
{
    if (stretch->measurement.step.exists)
        discover(bisection, DISCOVERY_CHANGE, stretch);
    else if (stretch->lead.exists ||
             (stretch->measurement.outcome == OUTCOME_INCONCLUSIVE && !stretch->is_in_creep))
        discover(bisection, DISCOVERY_UNSETTLED, stretch);
    if (!stretch->lead.exists && stretch->to - stretch->from > bisection->longest_unsplit)
        bisection->longest_unsplit = stretch->to - stretch->from;
}

/* Creep is the longest stretch that changed with nothing in it to explain that. */
static void conclude(struct search *search)
{
    struct stretch *stretches = search->stretches.items;
    for (size_t i = search->stretches.count; i-- > 0;) {
        stretches[i].is_explained |= !stretches[i].is_split && stretches[i].lead.exists;
        stretches[stretches[i].parent].is_explained |= stretches[i].is_explained;
    }
    for (struct stretch *at = stretches; at < stretches + search->stretches.count; at++) {
        at->is_in_creep = stretches[at->parent].is_in_creep;
        if (!at->is_split) {
            conclude_unsplit(search->bisection, at);
        } else if (at->measurement.step.exists && !at->is_explained && !at->is_in_creep) {
            discover(search->bisection, DISCOVERY_CREEP, at);
            at->is_in_creep = true;
        }
    }
}

bool bisection_search(struct bisection *bisection, size_t first, const struct measurement *whole,
                      const struct measurer *measurer, struct error *err)
{
    struct search search = {bisection, measurer, {0}, alloc_zeroed(bisection->count, sizeof(bool))};
    add_stretch(&search,
                (struct stretch){.from = first,
                                 .to = bisection->count - 1,
                                 .parts = bisection->parts,
                                 .measurement = *whole},
                (struct step){0});
    bool ok = true;
    for (size_t i = 0; ok && i < search.stretches.count; i++)
        if (search.stretches.items[i].lead.exists || search.stretches.items[i].parts > 1)
            ok = split(&search, i, err);
    if (ok)
        conclude(&search);
    free(search.stretches.items);
    free(search.is_unusable);
    return ok;
}

size_t bisection_count(const struct bisection *bisection, enum discovery_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < bisection->discoveries.count; i++)
        count += bisection->discoveries.items[i].kind == kind;
    return count;
}

size_t bisection_count_slower(const struct bisection *bisection, enum discovery_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < bisection->discoveries.count; i++) {
        const struct discovery *found = &bisection->discoveries.items[i];
        count += found->kind == kind && found->measurement.step.percent > 0;
    }
    return count;
}

void bisection_free(struct bisection *bisection)
{
    free(bisection->discoveries.items);
    free(bisection->skipped.items);
    notes_free(&bisection->notes);
}
