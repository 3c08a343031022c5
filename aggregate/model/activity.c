#include "aggregate/model/activity.h"

#include <stdlib.h>

enum { MOST_PLOTTED_CPUS = 512 };

struct cpu_activity *activity_cpu(struct activity *activity, int32_t cpu)
{
    return registry_intern(&activity->cpus, &cpu, sizeof cpu, sizeof(struct cpu_activity));
}

struct root_activity *activity_root(struct activity *activity, uint32_t root)
{
    return registry_intern(&activity->roots, &root, sizeof root, sizeof(struct root_activity));
}

/* A name that is not there takes the last place only from one that ran less. */
static void add_runner(struct cpu_bucket *bucket, struct runner runner)
{
    struct runner *runners = bucket->runners;
    size_t at = 0;
    while (at + 1 < BUCKET_RUNNERS && runners[at].name != runner.name)
        at++;
    if (runners[at].name == runner.name)
        runner.ns += runners[at].ns;
    else if (runners[at].ns > runner.ns)
        return;
    for (; at > 0 && runners[at - 1].ns < runner.ns; at--)
        runners[at] = runners[at - 1];
    runners[at] = runner;
}

static void widen_cpu_buckets(struct cpu_activity *cpu, uint64_t until)
{
    for (; (until - 1) / cpu->bucket_ns >= BUCKETS; cpu->bucket_ns *= 2) {
        for (size_t i = 0; i < BUCKETS / 2; i++) {
            struct cpu_bucket merged = cpu->buckets[2 * i], next = cpu->buckets[2 * i + 1];
            merged.busy += next.busy;
            for (size_t j = 0; j < BUCKET_RUNNERS && next.runners[j].ns; j++)
                add_runner(&merged, next.runners[j]);
            cpu->buckets[i] = merged;
        }
        memset(cpu->buckets + BUCKETS / 2, 0, BUCKETS / 2 * sizeof *cpu->buckets);
    }
}

void activity_plot_run(struct activity *activity, struct cpu_activity *cpu, const char *name,
                       uint64_t from, uint64_t to)
{
    if (activity->cpu_plot_ns || registry_index(cpu) >= MOST_PLOTTED_CPUS || from >= to)
        return;
    if (!cpu->buckets) {
        cpu->buckets = alloc_zeroed(BUCKETS, sizeof *cpu->buckets);
        cpu->bucket_ns = 1;
    }
    widen_cpu_buckets(cpu, to);
    while (from < to) {
        uint64_t room = cpu->bucket_ns - from % cpu->bucket_ns,
                 ns = to - from < room ? to - from : room;
        struct cpu_bucket *bucket = &cpu->buckets[from / cpu->bucket_ns];
        bucket->busy += ns;
        add_runner(bucket, (struct runner){name, ns});
        from += ns;
    }
}

void activity_end_cpu_plot(struct activity *activity, uint64_t ns)
{
    for (size_t i = 0; !activity->cpu_plot_ns && ns && i < activity->cpus.count; i++) {
        struct cpu_activity *cpu = activity->cpus.items[i];
        if (cpu->buckets)
            widen_cpu_buckets(cpu, ns);
    }
    if (!activity->cpu_plot_ns && activity->cpus.count)
        activity->cpu_plot_ns = ns;
}

static struct memory_bucket merge_memory(struct memory_bucket first, struct memory_bucket second)
{
    if (first.used && second.used && first.most > second.most)
        second.most = first.most;
    return second.used ? second : first;
}

void activity_plot_memory(struct activity *activity, uint64_t time, int64_t net)
{
    if (activity->memory_plot_ns)
        return;
    if (!activity->memory) {
        activity->memory = alloc_zeroed(BUCKETS, sizeof *activity->memory);
        activity->memory_bucket_ns = 1;
    }
    struct memory_bucket *buckets = activity->memory;
    for (; time / activity->memory_bucket_ns >= BUCKETS; activity->memory_bucket_ns *= 2) {
        for (size_t i = 0; i < BUCKETS / 2; i++)
            buckets[i] = merge_memory(buckets[2 * i], buckets[2 * i + 1]);
        memset(buckets + BUCKETS / 2, 0, BUCKETS / 2 * sizeof *buckets);
    }
    struct memory_bucket *bucket = &buckets[time / activity->memory_bucket_ns];
    *bucket = merge_memory(*bucket, (struct memory_bucket){net, net, true});
}

void activity_free(struct activity *activity)
{
    for (size_t i = 0; i < activity->cpus.count; i++)
        free(((struct cpu_activity *)activity->cpus.items[i])->buckets);
    registry_free(&activity->cpus);
    registry_free(&activity->roots);
    free(activity->memory);
}
