#include "aggregate/compare/resources.h"

#include <math.h>
#include <stdlib.h>

/* Threads that wait for a CPU at the same time lose that time only once. */
static double unqueued_wall(struct measures measures)
{
    double wall = (double)measures.wall_ns, queued = (double)measures.queued_ns;
    return wall > 0 ? wall - queued / fmax(((double)measures.cpu_ns + queued) / wall, 1) : 0;
}

double resource_of_run(const struct run_table *table, const struct run *run, enum resource resource)
{
    struct measures measures = run->input.measures;
    if (resource == RESOURCE_MEMORY)
        return (double)measures.peak_rss_bytes;
    if (resource != RESOURCE_CPU && measures.is_together)
        measures = run->input.pairing.alone;
    double time = (double)(resource == RESOURCE_WALL ? measures.wall_ns : measures.cpu_ns);
    return (resource == RESOURCE_UNQUEUED ? unqueued_wall(measures) : time) *
           run_table_work_factor(table, measures);
}

struct resource_change resource_test(const struct changes *changes, enum resource resource)
{
    const struct run_table *table = changes->table;
    bool is_total = resource == RESOURCE_CPU;
    size_t counts[SIDES] = {0}, pairs = table->experiment == RUNS_APART ? 0 : table->counts[BASE];
    struct amount *series = alloc_zeroed(table->count, sizeof *series);
    for (size_t r = 0; r < table->count; r++) {
        const struct run *run = &table->runs[r],
                         *partner = &table->runs[(r + pairs) % table->count];
        is_total &= run->is_all_cpu_time;
        if (resource_of_run(table, run, resource) > 0 &&
            resource_of_run(table, partner, resource) > 0) {
            series[counts[BASE] + counts[HEAD]].weight = resource_of_run(table, run, resource);
            counts[run->side]++;
        }
    }
    const size_t *used = is_total ? table->counts : counts;
    struct resource_change result = {.runs = used[BASE] < used[HEAD] ? used[BASE] : used[HEAD],
                                     .is_total = is_total};
    if (is_total) {
        result.change = changes->whole;
    } else if (result.runs) {
        static const enum quantity quantities[] = {QUANTITY_TOTAL, QUANTITY_WALL, QUANTITY_MEMORY,
                                                   QUANTITY_WALL, QUANTITY_WALL};
        struct test test = test_for(table, quantities[resource], counts, 1);
        result.change = test_series(&test, series);
    }
    free(series);
    return result;
}

bool resources_show_fixed_time(const struct run_table *table)
{
    const double most_stretch = 1.05, most_cpu_share = 0.75;
    size_t telling = 0, fixed = 0;
    for (const struct run *run = table->runs; run < table->runs + table->count; run++) {
        struct measures together = run->input.measures, alone = run->input.pairing.alone;
        telling += alone.runs;
        fixed += (double)together.wall_ns < most_stretch * (double)alone.wall_ns &&
                 alone.cpu_ns > alone.wall_ns / 2 &&
                 (double)together.cpu_ns < most_cpu_share * (double)alone.cpu_ns;
    }
    return fixed > telling / 2;
}
