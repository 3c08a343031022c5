#include "render/report/kernel_json.h"

static void begin_thread(const struct thread_usage *thread, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", thread->name);
    json_id(json, "pid", thread->pid);
    json_id(json, "tid", thread->tid);
}

static void write_scheduling(const struct usage *usage, const struct activity *activity,
                             struct json *json)
{
    json_open(json, "scheduling", '{');
    json_open_list(json, "threads");
    for (size_t i = 0; i < usage->scheduled.count; i++) {
        const struct thread_usage *thread = &usage->scheduled.items[i];
        begin_thread(thread, json);
        json_number(json, "running_ns", thread->running);
        json_number(json, "waiting_ns", thread->waiting);
        json_number_if(json, "switches", activity->roots.count, thread->switches);
        json_number_if(json, "longest_wait_ns", activity->roots.count, thread->longest_wait.length);
        json_number_if(json, "longest_wait_from_ns", thread->longest_wait.length,
                       thread->longest_wait.from);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open_list(json, "cpus");
    for (size_t i = 0; i < usage->cpus.count; i++) {
        const struct cpu_activity *cpu = usage->cpus.items[i];
        json_open(json, NULL, '{');
        json_id(json, "cpu", cpu->cpu);
        json_number(json, "busy_ns", cpu->busy);
        json_number_if(json, "idle_ns", !activity->some_threads, activity_idle_ns(activity, cpu));
        json_ratio(json, "utilization_percent", 100 * (double)cpu->busy, (double)activity->cpu_ns);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_memory(const struct usage *usage, const struct activity *activity,
                         struct json *json)
{
    json_open(json, "kernel_memory", '{');
    json_number_if(json, "peak_bytes", activity->memory || activity->peak_bytes,
                   (uint64_t)activity->peak_bytes);
    json_open_list(json, "threads");
    for (size_t i = 0; i < usage->allocating.count; i++) {
        const struct thread_usage *thread = &usage->allocating.items[i];
        begin_thread(thread, json);
        json_number(json, "allocated_bytes", thread->allocated);
        json_number(json, "freed_bytes", thread->freed);
        json_signed(json, "net_bytes", (int64_t)thread->allocated - (int64_t)thread->freed);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

void kernel_write_json(const struct usage *usage, const struct activity *activity,
                       struct json *json)
{
    if (usage->scheduled.count)
        write_scheduling(usage, activity, json);
    else
        json_text(json, "scheduling", NULL);
    if (usage->allocating.count)
        write_memory(usage, activity, json);
    else
        json_text(json, "kernel_memory", NULL);
}
