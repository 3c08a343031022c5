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

/* Keeps the bucket's list sorted. A new thread replaces the last one, if it ran longer. */
static void add_thread_time(struct cpu_bucket *bucket, struct thread_time thread_time)
{
    struct thread_time *threads = bucket->threads;
    size_t at = 0;
    while (at + 1 < BUCKET_THREADS && threads[at].name != thread_time.name)
        at++;
    if (threads[at].name == thread_time.name)
        thread_time.ns += threads[at].ns;
    else if (threads[at].ns > thread_time.ns)
        return;
    for (; at > 0 && threads[at - 1].ns < thread_time.ns; at--)
        threads[at] = threads[at - 1];
    threads[at] = thread_time;
}

static void widen_cpu_buckets(struct cpu_activity *cpu, uint64_t until)
{
    for (; (until - 1) / cpu->bucket_ns >= BUCKETS; cpu->bucket_ns *= 2) {
        for (size_t i = 0; i < BUCKETS / 2; i++) {
            struct cpu_bucket merged = cpu->buckets[2 * i], next = cpu->buckets[2 * i + 1];
            merged.busy += next.busy;
            for (size_t j = 0; j < BUCKET_THREADS && next.threads[j].ns; j++)
                add_thread_time(&merged, next.threads[j]);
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
        add_thread_time(bucket, (struct thread_time){name, ns});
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
