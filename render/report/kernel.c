/* The sections on scheduling and kernel memory. Each brings its own heading, and is empty where the
 * recording lacks its events. */
#include <stdlib.h>

#include "render/report/plots.h"
#include "render/report/sections.h"

static void add_thread(const struct section_context *section, struct table *table,
                       const struct thread_usage *thread)
{
    table_add(table, section_fit_name(section, thread->name));
    table_add_id(table, thread->tid);
}

static void add_time(struct table *table, uint64_t ns)
{
    table_add(table, figure_weight(ns, UNIT_NANOSECONDS).text);
}

static void write_plot(const struct section_context *section, struct buffer *plot,
                       const char *title, const char *file, struct buffer *out)
{
    if (plot->size && section->html)
        buffer_printf(out, "<div>\n%s</div>\n\n", buffer_text(plot));
    else if (plot->size && section->graph_file)
        buffer_printf(out, "![%s](%s)\n\n", title, file);
    buffer_free(plot);
}

static void write_cpus(const struct section_context *section, struct buffer *out)
{
    static const struct column columns[] = {{"CPU", COLUMN_NUMBER},
                                            {"Utilization", COLUMN_NUMBER},
                                            {"Busy", COLUMN_NUMBER},
                                            {"Idle", COLUMN_NUMBER},
                                            {0}};
    const struct usage *usage = &section->report->usage;
    const struct activity *activity = &section->document->profile->activity;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < usage->cpus.count && i < section_rows_or(section, section->rows * 4);
         i++) {
        const struct cpu_activity *cpu = usage->cpus.items[i];
        table_add_id(&table, cpu->cpu);
        table_add(&table, figure_percent(cpu->busy, activity->cpu_ns).text);
        add_time(&table, cpu->busy);
        table_add(&table,
                  activity->some_threads
                      ? NULL
                      : figure_weight(activity_idle_ns(activity, cpu), UNIT_NANOSECONDS).text);
    }
    buffer_add_text(out, activity->some_threads ? "\n\nOnly the recorded threads count as busy.\n\n"
                                                : "\n\n");
    section_finish_table(section, &table, usage->cpus.count, "more CPU", out);
}

static uint64_t measure_of(const struct thread_usage *thread, size_t turn)
{
    const uint64_t measures[] = {thread->running, thread->longest_wait.length, thread->running,
                                 thread->waiting};
    return measures[turn % COUNT_OF(measures)];
}

/* By thread: whether it gets one of the rows. They go in turn to those that ran most, that had the
 * longest wait, and that waited most. */
static bool *choose_threads(const struct usages *threads, size_t rows)
{
    bool *is_listed = alloc_zeroed(threads->count, sizeof *is_listed);
    if (rows >= threads->count)
        return memset(is_listed, true, threads->count);
    for (size_t turn = 0; turn < rows; turn++) {
        size_t best = threads->count;
        for (size_t i = 0; i < threads->count; i++)
            if (!is_listed[i] &&
                (best == threads->count ||
                 measure_of(&threads->items[i], turn) > measure_of(&threads->items[best], turn)))
                best = i;
        is_listed[best] = true;
    }
    return is_listed;
}

void section_scheduling(void *context, struct buffer *out)
{
    static const struct column columns[] = {
        {"Thread", COLUMN_NAME},     {"Tid", COLUMN_NUMBER},
        {"Running", COLUMN_NUMBER},  {"Waiting", COLUMN_NUMBER},
        {"Switches", COLUMN_NUMBER}, {"Longest wait", COLUMN_NUMBER},
        {"At", COLUMN_NUMBER},       {0}};
    const struct section_context *section = context;
    const struct usage *usage = &section->report->usage;
    const struct activity *activity = &section->document->profile->activity;
    if (!usage->scheduled.count)
        return;
    struct buffer plot = {0};
    plot_cpus(usage, activity, &plot);
    buffer_add_text(out, "## Scheduling\n\n");
    write_plot(section, &plot, "Who ran on each CPU", CPU_PLOT_FILE, out);
    struct table table = {.columns = columns};
    bool *is_listed = choose_threads(&usage->scheduled, section->rows);
    for (size_t i = 0; i < usage->scheduled.count; i++) {
        const struct thread_usage *thread = &usage->scheduled.items[i];
        if (!is_listed[i])
            continue;
        add_thread(section, &table, thread);
        add_time(&table, thread->running);
        add_time(&table, thread->waiting);
        table_add(&table, activity->roots.count ? figure_count(thread->switches).text : NULL);
        table_add(&table, thread->longest_wait.length
                              ? figure_weight(thread->longest_wait.length, UNIT_NANOSECONDS).text
                              : NULL);
        table_add(&table, thread->longest_wait.length
                              ? figure_moment(thread->longest_wait.from, activity->cpu_ns).text
                              : NULL);
    }
    free(is_listed);
    section_finish_table(section, &table, usage->scheduled.count, "more thread", out);
    out->size -= span_ends(buffer_span(out), "\n");
    if (usage->cpus.count)
        write_cpus(section, out);
}

void section_kernel_memory(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Thread", COLUMN_NAME},      {"Tid", COLUMN_NUMBER},
                                            {"Allocated", COLUMN_NUMBER}, {"Freed", COLUMN_NUMBER},
                                            {"Net", COLUMN_NUMBER},       {0}};
    const struct section_context *section = context;
    const struct usages *threads = &section->report->usage.allocating;
    const struct activity *activity = &section->document->profile->activity;
    if (!threads->count)
        return;
    struct buffer plot = {0};
    plot_memory(activity, &plot);
    buffer_add_text(out, "## Kernel memory\n\n");
    if (activity->memory || activity->peak_bytes)
        buffer_printf(out, "The peak was **%s** above the start.\n\n",
                      figure_net_bytes(activity->peak_bytes).text);
    write_plot(section, &plot, "Net memory over time", MEMORY_PLOT_FILE, out);
    struct table table = {.columns = columns};
    for (size_t i = 0; i < threads->count && i < section->rows; i++) {
        const struct thread_usage *thread = &threads->items[i];
        add_thread(section, &table, thread);
        table_add(&table, figure_weight(thread->allocated, UNIT_BYTES).text);
        table_add(&table, figure_weight(thread->freed, UNIT_BYTES).text);
        table_add(&table,
                  figure_net_bytes((int64_t)thread->allocated - (int64_t)thread->freed).text);
    }
    section_finish_table(section, &table, threads->count, "more thread", out);
}
