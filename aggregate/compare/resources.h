/* What a run takes as a whole: CPU time, wall time and memory, on both sides. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_RESOURCES_H
#define FLAMEFOLD_AGGREGATE_COMPARE_RESOURCES_H

#include "aggregate/compare/changes.h"

enum resource {
    RESOURCE_CPU,
    RESOURCE_WALL,
    RESOURCE_MEMORY,
    RESOURCE_CPU_ALONE, /* In the runs that give the wall time. */
    RESOURCE_UNQUEUED,  /* The wall time, had no thread waited for a CPU. */
    RESOURCES
};

struct resource_change {
    size_t runs;          /* Of the side with fewer; 0 if it is not known. */
    struct change change; /* In nanoseconds for the table's work, or in bytes. */
    bool is_total;        /* It is the change of the comparison's total. */
};

/* Of one run, as it is tested; 0 if it is not known. */
double resource_of_run(const struct run_table *table, const struct run *run,
                       enum resource resource);

struct resource_change resource_test(const struct changes *changes, enum resource resource);

/* Whether the runs together took no longer than those alone, and so got less CPU time. */
bool resources_show_fixed_time(const struct run_table *table);

#endif
