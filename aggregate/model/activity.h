/* The results of scheduler and page events that do not fit in a call tree: each CPU's load and the
 * net memory over time, and each thread's switches. A zeroed struct is empty. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_ACTIVITY_H
#define FLAMEFOLD_AGGREGATE_MODEL_ACTIVITY_H

#include "aggregate/base/registry.h"
#include "aggregate/model/times.h"

/* The events that are worked out from those recorded. */
#define ON_CPU "on-cpu"
#define OFF_CPU "off-cpu"
#define PAGE_ALLOC "page-alloc"
#define PAGE_FREE "page-free"
#define PAGE_LIVE "page-live"

/* The first frame of a wait for a CPU. */
#define PREEMPTED_FRAME "[preempted]"

static inline bool event_is_derived(const char *name)
{
    return name && span_is_any(span_of(name), (const char *const[]){ON_CPU, OFF_CPU, PAGE_ALLOC,
                                                                    PAGE_FREE, PAGE_LIVE, NULL});
}

/* A trace's length is not known until it ends, so buckets start at 1 ns and merge in pairs whenever
 * time runs past the last. */
enum { BUCKETS = 512, BUCKET_THREADS = 3 };

struct cpu_bucket {
    uint64_t busy;
    struct thread_time {
        const char *name;
        uint64_t ns;
    } threads[BUCKET_THREADS]; /* The busiest first. An estimate, as the rest are dropped. */
};

struct cpu_activity {
    int32_t cpu; /* The key. */
    uint64_t busy;
    uint64_t bucket_ns;
    struct cpu_bucket *buckets; /* NULL if it is not plotted. */
};

struct memory_bucket {
    int64_t last, most; /* Net bytes. */
    bool used;
};

struct root_activity {
    uint32_t root; /* The key: its index in the profile. */
    uint64_t switches;
    struct time_span longest_wait;
};

struct activity {
    struct registry cpus, roots;
    uint64_t cpu_ns;   /* How long the CPUs were watched, over all inputs. */
    bool some_threads; /* Not every thread was recorded, so what is not busy need not be idle. */
    int64_t peak_bytes;

    /* The plots are of the first input that has their data, and 0 ns long until it is read. */
    uint64_t cpu_plot_ns, memory_plot_ns, memory_bucket_ns;
    struct memory_bucket *memory;
};

static inline bool activity_is_empty(const struct activity *activity)
{
    return !activity->cpus.count && !activity->roots.count && !activity->cpu_ns &&
           !activity->some_threads && !activity->peak_bytes && !activity->memory;
}

/* All the time that no thread is known to have had, so that every CPU has the same span. */
static inline uint64_t activity_idle_ns(const struct activity *activity,
                                        const struct cpu_activity *cpu)
{
    return activity->cpu_ns > cpu->busy ? activity->cpu_ns - cpu->busy : 0;
}

struct cpu_activity *activity_cpu(struct activity *activity, int32_t cpu);
struct root_activity *activity_root(struct activity *activity, uint32_t root);

/* Times count from the start of the plot. Memory must come in time order. */
void activity_plot_run(struct activity *activity, struct cpu_activity *cpu, const char *name,
                       uint64_t from, uint64_t to);
void activity_plot_memory(struct activity *activity, uint64_t time, int64_t net);

/* Ends the plot of the CPUs, and gives them all buckets of one length. */
void activity_end_cpu_plot(struct activity *activity, uint64_t ns);

void activity_free(struct activity *activity);

#endif
