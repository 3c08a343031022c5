#include "render/store/pprof_times.h"

static uint64_t period_of(struct tally total)
{
    return total.samples ? total.weight / total.samples : 0;
}

void pprof_times_write(const struct time_cell *cells, size_t count, struct tally total,
                       struct arena *arena, Pprof__Sample *sample)
{
    uint64_t *buckets = arena_alloc(arena, count * 2 * sizeof *buckets);
    uint64_t *weights = arena_alloc(arena, count * sizeof *weights);
    struct tally sum = {0};
    bool is_uniform = true;
    for (size_t i = 0; i < count; i++) {
        buckets[2 * i] = cells[i].bucket - (i ? cells[i - 1].bucket : 0);
        buckets[2 * i + 1] = cells[i].tally.samples;
        weights[i] = cells[i].tally.weight;
        is_uniform &= weights[i] == cells[i].tally.samples * period_of(total);
        tally_add(&sum, cells[i].tally);
    }
    if (tally_compare(sum, total) != 0)
        return;
    sample->buckets = buckets;
    sample->n_buckets = count * 2;
    sample->bucket_weights = weights;
    sample->n_bucket_weights = is_uniform ? 0 : count;
}

bool pprof_times_read(const Pprof__Sample *sample, uint64_t bucket_ns, struct sample_origin origin,
                      node_id node, struct collector *collector, struct error *err)
{
    size_t count = sample->n_buckets / 2;
    struct tally left = origin.tally;
    uint64_t period = period_of(left), bucket = 0;
    bool ok = times_is_bucket_width(bucket_ns) && sample->n_buckets % 2 == 0 &&
              (!sample->n_bucket_weights || sample->n_bucket_weights == count);
    for (size_t i = 0; ok && i < count; i++) {
        uint64_t step = sample->buckets[2 * i], samples = sample->buckets[2 * i + 1];
        uint64_t weight = sample->n_bucket_weights ? sample->bucket_weights[i] : samples * period;
        ok = step < MOST_BUCKETS - bucket && samples <= left.samples && weight <= left.weight;
        if (!ok)
            break;
        bucket += step;
        origin.tally = (struct tally){samples, weight};
        left = (struct tally){left.samples - samples, left.weight - weight};
        collector_add_bucket(collector, origin, node,
                             (struct time_span){bucket * bucket_ns, bucket_ns});
    }
    return (ok && tally_is_empty(left)) || fail(err, "its times do not agree with its values");
}
