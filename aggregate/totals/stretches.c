/* A stretch is found as a local alignment is: each bucket scores the function's weight less a fixed
 * share of all weight, and a stretch is a run with the highest sum. It ends where the sum has
 * dropped by a set amount (the X-drop rule of BLAST), so that two stalls are not joined into one.
 */
#include "aggregate/totals/stretches.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    double shortest_ns; /* Anything shorter is how programs normally alternate between functions. */
    double bridged_ns;  /* Of other work, within one stretch. */
    double silence_ns;  /* A busy machine holds a thread up for less. */
    double fewest_samples;
    double stray_samples; /* A timer that fires in a silence does not make two of it. */
    double rise; /* How far the share that scores lies from the function's own towards all. */
    double highest_bar;  /* For that share, or the only busy function could never reach it. */
    double contrast;     /* Between its rates inside and outside. */
    double seldom;       /* How often a usual run, or a usual gap, may pass for a stretch. */
    double log_evidence; /* The Poisson log-likelihood ratio: chance gives it once in 10^9 tries. */
} RULES = {.shortest_ns = 30e6,
           .bridged_ns = 15e6,
           .silence_ns = 50e6,
           .fewest_samples = 8,
           .stray_samples = 2,
           .rise = 0.3,
           .highest_bar = 0.8,
           .contrast = 4,
           .seldom = 0.01,
           .log_evidence = 20};

/* An exact trace has no samples, so each millisecond stands for one. */
static double samples_of(const struct all_series *all, struct tally tally)
{
    return all->before[all->end].samples ? (double)tally.samples : (double)tally.weight / 1e6;
}

static double buckets_in(const struct all_series *all, double ns)
{
    return ns / (double)all->bucket_ns;
}

struct scan {
    double bar, most_drop, longest_gap;
    double score, best_score;
    struct stretch open, best; /* `open.to` is 0 between runs. */
};

static struct scan scan_begin(const struct all_series *all, const struct series *series)
{
    struct tally whole = all->before[all->end];
    double share = (double)series->total.weight / (double)whole.weight,
           buckets = all->end - all->first;
    double buckets_of_fewest = RULES.fewest_samples * buckets / samples_of(all, whole);
    struct scan scan = {.bar = fmin(RULES.highest_bar, share + RULES.rise * (1 - share))};
    double bridged = fmax(buckets_of_fewest, buckets_in(all, RULES.bridged_ns));
    scan.most_drop = scan.bar * bridged * (double)whole.weight / buckets;
    scan.longest_gap = fmax(buckets_of_fewest, buckets_in(all, RULES.silence_ns));
    return scan;
}

static void end_run(struct scan *scan, const struct all_series *all, struct stretches *runs)
{
    if (scan->open.to) {
        scan->best.all = series_between(all, scan->best.from, scan->best.to);
        ARRAY_PUSH(*runs, scan->best);
    }
    scan->open = (struct stretch){0};
    scan->score = scan->best_score = 0;
}

static struct stretches find_runs(const struct all_series *all, const struct series *series)
{
    struct stretches runs = {0};
    struct scan scan = scan_begin(all, series);
    for (size_t i = 0; i < series->points.count; i++) {
        struct series_point point = series->points.items[i];
        if (scan.open.to) {
            scan.score -= scan.bar * (double)series_between(all, scan.open.to, point.bucket).weight;
            if (scan.score < 0 || scan.score < scan.best_score - scan.most_drop ||
                point.bucket - scan.open.to > scan.longest_gap)
                end_run(&scan, all, &runs);
        }
        double gain = (double)point.tally.weight -
                      scan.bar * (double)series_between(all, point.bucket, point.bucket + 1).weight;
        if (!scan.open.to && gain <= 0)
            continue;
        scan.open.from = scan.open.to ? scan.open.from : point.bucket;
        scan.open.to = point.bucket + 1;
        tally_add(&scan.open.held, point.tally);
        scan.score += gain;
        if (scan.score > scan.best_score) {
            scan.best_score = scan.score;
            scan.best = scan.open;
        }
    }
    end_run(&scan, all, &runs);
    return runs;
}

static bool is_long(const struct all_series *all, const struct stretch *run)
{
    return run->to - run->from >= buckets_in(all, RULES.shortest_ns) &&
           samples_of(all, run->held) >= RULES.fewest_samples;
}

static bool stands_out(const struct all_series *all, const struct stretch *run, double least)
{
    return is_long(all, run) && samples_of(all, run->held) >= least;
}

/* Samples are not independent if a function always runs for several at a time. So the lengths of
 * the runs that do not stand out are taken to have an exponential tail, and this returns the
 * samples that the longest of them would seldom reach. Their mean square over their mean is twice
 * the tail's scale. */
static double beyond_usual_runs(const struct all_series *all, const struct stretches *runs,
                                double least)
{
    const double enough_to_tell = 5;
    double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < runs->count; i++) {
        double samples =
            stands_out(all, &runs->items[i], least) ? 0 : samples_of(all, runs->items[i].held);
        count += samples > 0;
        sum += samples;
        squares += samples * samples;
    }
    return count >= enough_to_tell ? squares / sum / 2 * log(count / RULES.seldom) : 0;
}

/* A run that is found to be usual may make a longer one usual too. */
static void keep_long_runs(const struct all_series *all, struct stretches *runs)
{
    double least = 0, next;
    while ((next = beyond_usual_runs(all, runs, least)) > least)
        least = next;
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++)
        if (stands_out(all, &runs->items[i], least))
            runs->items[kept++] = runs->items[i];
    runs->count = kept;
}

struct stretches stretches_of_function(const struct all_series *all, const struct series *series)
{
    if (samples_of(all, series->total) < RULES.fewest_samples)
        return (struct stretches){0};
    struct stretches runs = find_runs(all, series);
    keep_long_runs(all, &runs);
    struct stretch_sum inside = stretches_sum(&runs);
    double samples_outside = samples_of(all, series->total) - samples_of(all, inside.held);
    double usual_rate = fmax(samples_outside, 1) / fmax(all->end - all->first - inside.buckets, 1);
    size_t kept = 0;
    for (size_t i = 0; i < runs.count; i++) {
        struct stretch run = runs.items[i];
        double seen = samples_of(all, run.held), expected = usual_rate * (run.to - run.from);
        if (seen >= RULES.contrast * expected &&
            seen * log(seen / expected) - (seen - expected) >= RULES.log_evidence)
            runs.items[kept++] = run;
    }
    runs.count = kept;
    return runs;
}

static void add_gap(const struct all_series *all, struct stretch gap, struct stretches *gaps)
{
    struct stretch *last = gaps->count ? &gaps->items[gaps->count - 1] : NULL;
    if (last && samples_of(all, series_between(all, last->to, gap.from)) <= RULES.stray_samples)
        last->to = gap.to;
    else
        ARRAY_PUSH(*gaps, gap);
}

static struct stretches find_gaps(const struct all_series *all, double shortest)
{
    struct stretches gaps = {0};
    for (uint32_t bucket = all->first, from = bucket; bucket < all->end; bucket++) {
        if (!series_between(all, bucket, bucket + 1).weight)
            continue;
        if (bucket - from >= shortest)
            add_gap(all, (struct stretch){.from = from, .to = bucket}, &gaps);
        from = bucket + 1;
    }
    return gaps;
}

/* Gaps of one length differ by a bucket, by where they start. So once one is long enough, those
 * that are a bucket shorter count too, or the number and the period that are told would be wrong.
 */
struct stretches stretches_of_silence(const struct all_series *all)
{
    double samples = samples_of(all, all->before[all->end]);
    double by_chance = log(fmax(samples, 1) / RULES.seldom) * (all->end - all->first) / samples;
    double shortest = fmax(ceil(fmax(buckets_in(all, RULES.silence_ns), by_chance)), 2);
    struct stretches gaps = find_gaps(all, shortest);
    if (!gaps.count)
        return gaps;
    free(gaps.items);
    return find_gaps(all, shortest - 1);
}

struct stretch_sum stretches_sum(const struct stretches *stretches)
{
    struct stretch_sum sum = {0};
    for (size_t i = 0; i < stretches->count; i++) {
        sum.buckets += stretches->items[i].to - stretches->items[i].from;
        tally_add(&sum.held, stretches->items[i].held);
        tally_add(&sum.all, stretches->items[i].all);
    }
    return sum;
}

uint32_t stretches_overlap(const struct stretches *a, const struct stretches *b)
{
    uint32_t overlap = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        struct stretch left = a->items[i], right = b->items[j];
        uint32_t from = left.from > right.from ? left.from : right.from;
        uint32_t to = left.to < right.to ? left.to : right.to;
        overlap += to > from ? to - from : 0;
        i += left.to == to;
        j += right.to == to;
    }
    return overlap;
}

struct stretches stretches_apart_from(const struct stretches *stretches,
                                      const struct stretches *others)
{
    struct stretches chosen = {0};
    for (size_t i = 0, j = 0; i < stretches->count; i++) {
        while (j < others->count && others->items[j].to <= stretches->items[i].from)
            j++;
        if (j == others->count || others->items[j].from >= stretches->items[i].to)
            ARRAY_PUSH(chosen, stretches->items[i]);
    }
    return chosen;
}
