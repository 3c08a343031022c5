#include "aggregate/totals/episodes.h"

#include <stdlib.h>

enum { MOST_CANDIDATES = 500 };

/* Times are shares of the recording, unless they have a unit. */
static const struct {
    double most, nearly_all;         /* Of a stretch's time, or of its weight. */
    double phase, phase_at_an_end;   /* The shortest. */
    double longest_phase, end;       /* An end is the first or the last part of this length. */
    double recurring;                /* What recurs and takes more time is no exception. */
    double rhythm_stretches, rhythm; /* Nor is what recurs this often, and takes this much. */
    double library_ns;               /* A program that does many things has many shorter ones. */
    double backdrop;                 /* A phase this many times as long does not hide a burst. */
    double absent;                   /* A callee with less of a caller's weight is absent there. */
} RULES = {.most = 0.8,
           .nearly_all = 0.9,
           .phase = 0.3,
           .phase_at_an_end = 0.1,
           .longest_phase = 0.85,
           .end = 0.05,
           .recurring = 0.5,
           .rhythm_stretches = 8,
           .rhythm = 1.0 / 3,
           .library_ns = 60e6,
           .backdrop = 3,
           .absent = 0.25};

/* An episode that may be told. */
struct candidate {
    struct episode episode;
    struct stretch_sum sum;
    double depth;
    uint64_t weight_outside; /* The function's, at all other times. */
};

struct candidates {
    struct candidate *items; /* Heaviest first. */
    size_t count, capacity;
};

static double part_of(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static double share_of_time(const struct all_series *all, const struct stretches *stretches)
{
    return part_of(stretches_sum(stretches).buckets, all->end - all->first);
}

static bool is_rhythm(const struct all_series *all, const struct stretches *stretches)
{
    return (double)stretches->count >= RULES.rhythm_stretches &&
           share_of_time(all, stretches) >= RULES.rhythm;
}

static bool is_at_an_end(const struct all_series *all, struct stretch stretch)
{
    double margin = RULES.end * (all->end - all->first);
    return stretch.from <= all->first + margin || stretch.to + margin >= all->end;
}

static enum episode_kind kind_of(const struct all_series *all, const struct stretches *stretches)
{
    double shortest = is_at_an_end(all, stretches->items[0]) ? RULES.phase_at_an_end : RULES.phase;
    return stretches->count == 1 && share_of_time(all, stretches) >= shortest ? EPISODE_PHASE
                                                                              : EPISODE_BURST;
}

/* False if the stretches are only how the program always runs, starts or ends. */
static bool is_exception(const struct candidate *candidate, const struct all_series *all)
{
    const struct stretches *stretches = &candidate->episode.stretches;
    double time = share_of_time(all, stretches),
           held = part_of(candidate->sum.held.weight, candidate->sum.all.weight);
    bool is_own = candidate->episode.function->own;
    if (!is_own &&
        (held < 0.5 || (double)(candidate->sum.buckets * all->bucket_ns) < RULES.library_ns))
        return false;
    /* Each stretch has about one bucket that it does not fill. */
    double filled = 1 - part_of(stretches->count, candidate->sum.buckets);
    if ((double)stretches->count >= RULES.rhythm_stretches && held < RULES.most * filled)
        return false;
    if (stretches->count > 1)
        return time < RULES.recurring && !is_rhythm(all, stretches);
    if (kind_of(all, stretches) == EPISODE_PHASE)
        return time < RULES.longest_phase;
    return is_own || !is_at_an_end(all, stretches->items[0]);
}

/* More of the usual work is no news. Work between idle times is, unless those are told as stalls or
 * it is one thread's. */
static bool differs_from_the_rest(const struct candidate *candidate, const struct all_series *all,
                                  bool idleness_is_news)
{
    uint64_t whole = all->before[all->end].weight, rest = whole - candidate->sum.all.weight;
    if (part_of(candidate->sum.all.weight, whole) >= RULES.nearly_all)
        return idleness_is_news;
    return part_of(candidate->weight_outside, rest) <
           part_of(candidate->sum.held.weight, candidate->sum.all.weight) / 2;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = tally_compare(a->sum.held, b->sum.held);
    return order ? order : shown_function_compare(a->episode.function, b->episode.function);
}

/* Returns whether the series gave one. */
static bool add_candidate(struct candidates *found, struct episode episode,
                          const struct all_series *all, bool idleness_is_news)
{
    const struct series *series =
        &(episode.is_self ? all->self_by_function
                          : all->by_function)[registry_index(episode.function)];
    episode.stretches = stretches_of_function(all, series);
    struct candidate candidate = {.episode = episode, .sum = stretches_sum(&episode.stretches)};
    candidate.weight_outside = series->total.weight - candidate.sum.held.weight;
    if (!episode.stretches.count || !is_exception(&candidate, all) ||
        !differs_from_the_rest(&candidate, all, idleness_is_news)) {
        free(episode.stretches.items);
        return false;
    }
    candidate.depth = series->weighed_depth / (double)series->total.weight;
    ARRAY_PUSH(*found, candidate);
    return true;
}

/* A function that is always on the stack can still have a burst in its own code. */
static struct candidates find_candidates(const struct view *view, const struct all_series *all,
                                         const char *thread, bool idleness_is_news)
{
    struct candidates found = {0};
    for (size_t i = 0; i < all->functions; i++) {
        struct episode episode = {.function = view->frames.functions.items[i], .thread = thread};
        episode.is_self = !add_candidate(&found, episode, all, idleness_is_news);
        if (episode.is_self)
            add_candidate(&found, episode, all, idleness_is_news);
    }
    ARRAY_SORT(found, compare_candidates);
    while (found.count > MOST_CANDIDATES)
        free(found.items[--found.count].episode.stretches.items);
    return found;
}

static uint32_t overlap_of(const struct episode *a, const struct episode *b)
{
    return stretches_overlap(&a->stretches, &b->stretches);
}

/* Takes from `caller` the stretches that `callee` fills, if that is absent from its others. */
static void give_up_stretches(struct candidate *caller, const struct candidate *callee)
{
    struct stretches rest =
        stretches_apart_from(&caller->episode.stretches, &callee->episode.stretches);
    struct stretch_sum sum = stretches_sum(&rest);
    if (rest.count &&
        part_of(callee->sum.held.weight, caller->sum.held.weight - sum.held.weight) >= RULES.most &&
        part_of(callee->weight_outside, sum.held.weight) < RULES.absent) {
        free(caller->episode.stretches.items);
        caller->episode.stretches = rest;
        caller->sum = sum;
    } else {
        free(rest.items);
    }
}

static bool may_be_cause(const struct candidate *callee, const struct candidate *caller)
{
    return callee->depth > caller->depth &&
           (callee->episode.function->own || !caller->episode.function->own) &&
           overlap_of(&caller->episode, &callee->episode) >= RULES.most * callee->sum.buckets;
}

/* A function that dispatches work has the bursts of all that it calls, and would hide their causes.
 */
static void separate_causes(struct candidates *candidates, const struct all_series *all)
{
    struct candidate *items = candidates->items;
    for (size_t i = 0; i < candidates->count; i++)
        for (size_t j = i + 1; j < candidates->count && items[i].episode.stretches.count > 1; j++)
            if (may_be_cause(&items[j], &items[i]))
                give_up_stretches(&items[i], &items[j]);
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        items[i].episode.kind = kind_of(all, &items[i].episode.stretches);
        if (is_exception(&items[i], all))
            items[kept++] = items[i];
        else
            free(items[i].episode.stretches.items);
    }
    candidates->count = kept;
    ARRAY_SORT(*candidates, compare_candidates);
}

/* Whether half of its time is told already. A stall and a burst do not stand for each other. */
static bool is_told(const struct episodes *episodes, const struct episode *episode)
{
    uint32_t overlap = 0, buckets = stretches_sum(&episode->stretches).buckets;
    for (size_t i = 0; i < episodes->count; i++) {
        const struct episode *told = &episodes->items[i];
        if (told->function && told->function == episode->function)
            return true;
        bool is_backdrop = told->kind == EPISODE_PHASE &&
                           stretches_sum(&told->stretches).buckets >= RULES.backdrop * buckets;
        bool is_of_its_thread =
            !told->thread || told->thread == episode->thread || !episode->function;
        if (!is_backdrop && is_of_its_thread && !told->function == !episode->function)
            overlap += overlap_of(told, episode);
    }
    return 2 * overlap >= buckets;
}

/* Whether it only calls two or more shorter phases in turn, which tell more. */
static bool is_made_of_phases(const struct candidates *candidates, const struct candidate *whole)
{
    ARRAY(const struct episode *) parts = {0};
    uint32_t covered = 0;
    for (const struct candidate *part = whole + 1; part < candidates->items + candidates->count;
         part++) {
        uint32_t inside = overlap_of(&part->episode, &whole->episode), taken = 0;
        for (size_t i = 0; i < parts.count; i++)
            taken += overlap_of(&part->episode, parts.items[i]);
        if (part->episode.stretches.count == 1 && inside < RULES.most * whole->sum.buckets &&
            inside > RULES.most * part->sum.buckets &&
            taken < (1 - RULES.most) * part->sum.buckets &&
            part->episode.function->own == whole->episode.function->own) {
            ARRAY_PUSH(parts, &part->episode);
            covered += inside - (taken < inside ? taken : inside);
        }
    }
    free(parts.items);
    return covered >= RULES.most * whole->sum.buckets;
}

static bool is_better_name(const struct candidate *a, const struct candidate *b)
{
    const struct shown_function *first = a->episode.function, *second = b->episode.function;
    if (first->named != second->named)
        return first->named;
    return first->own != second->own ? first->own : a->depth > b->depth;
}

/* A burst shows in every function on its stack. The deepest own one that holds nearly all of it
 * names it. */
static struct candidate *best_name(const struct candidates *candidates, struct candidate *heaviest)
{
    struct candidate *best = heaviest;
    for (struct candidate *other = heaviest + 1;
         other < candidates->items + candidates->count &&
         part_of(other->sum.held.weight, heaviest->sum.held.weight) >= RULES.nearly_all;
         other++)
        if (overlap_of(&other->episode, &heaviest->episode) >= RULES.most * heaviest->sum.buckets &&
            is_better_name(other, best))
            best = other;
    return best;
}

void episodes_add_bursts(struct episodes *told, const struct view *view,
                         const struct all_series *all, const char *thread)
{
    struct candidates candidates = find_candidates(view, all, thread, !thread && !told->count);
    separate_causes(&candidates, all);
    for (size_t i = 0; i < candidates.count && told->count < MOST_EPISODES; i++) {
        struct candidate *candidate = &candidates.items[i];
        if (!candidate->episode.stretches.count || is_told(told, &candidate->episode) ||
            (candidate->episode.kind == EPISODE_PHASE && is_made_of_phases(&candidates, candidate)))
            continue;
        candidate = best_name(&candidates, candidate);
        ARRAY_PUSH(*told, candidate->episode);
        candidate->episode.stretches = (struct stretches){0};
    }
    for (size_t i = 0; i < candidates.count; i++)
        free(candidates.items[i].episode.stretches.items);
    free(candidates.items);
}

/* It is usual for a thread to wait, so its silence is a stall only if it is busy otherwise, and is
 * not just starting or ending. */
void episodes_add_stalls(struct episodes *told, const struct all_series *all, const char *thread)
{
    struct episode stall = {
        .kind = EPISODE_STALL, .thread = thread, .stretches = stretches_of_silence(all)};
    bool is_usual = thread ? share_of_time(all, &stall.stretches) >= RULES.rhythm
                           : is_rhythm(all, &stall.stretches);
    is_usual |= thread && stall.stretches.count == 1 && is_at_an_end(all, stall.stretches.items[0]);
    if (stall.stretches.count && !is_usual && !is_told(told, &stall) && told->count < MOST_EPISODES)
        ARRAY_PUSH(*told, stall);
    else
        free(stall.stretches.items);
}
