#include "src/record/schedule.h"

#include "src/record/clock.h"

/* Both leave room for the cost of sampling, and for a machine that has got busier. */
enum { MOST_WALL_FACTOR = 5, MOST_CPU_FACTOR = 3 };
static const uint64_t SPARE_WALL_NS = 5 * NS_A_SECOND, SPARE_CPU_NS = 100 * NS_A_MS;

struct placement schedule_place(size_t pair, const cpu_set_t *allowed, size_t offset)
{
    size_t skipped = ((pair + 1) / 2 + offset) % (size_t)CPU_COUNT(allowed), cpu = 0;
    while (!CPU_ISSET(cpu, allowed) || skipped--)
        cpu++;
    struct placement placement = {.is_head_first = pair % 2};
    CPU_ZERO(&placement.cpu);
    CPU_SET(cpu, &placement.cpu);
    return placement;
}

uint64_t schedule_time_limit(struct measures base, struct measures head)
{
    uint64_t wall_ns = base.wall_ns + head.wall_ns, cpu_ns = base.cpu_ns + head.cpu_ns;
    return MOST_WALL_FACTOR * (wall_ns > cpu_ns ? wall_ns : cpu_ns) + SPARE_WALL_NS;
}

bool schedule_sees_spinning(struct measures alone, struct measures together)
{
    double work_ratio = alone.work > 0 && together.work > 0 ? together.work / alone.work : 1;
    bool is_parallel = alone.cpu_ns > alone.wall_ns;
    return is_parallel && (double)together.cpu_ns / work_ratio >
                              (double)(MOST_CPU_FACTOR * alone.cpu_ns + SPARE_CPU_NS);
}

bool schedule_sees_warm_start(struct measures warm_up, struct measures together)
{
    return warm_up.cpu_ns <= together.cpu_ns && warm_up.wall_ns <= together.wall_ns;
}
