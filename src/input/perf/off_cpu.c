#include "src/input/perf/off_cpu.h"

/* The BPF program keeps no more of a stack. */
enum { MOST_FRAMES = 32 };

bool perf_off_cpu_complete(struct perf_events *events, struct record *sample)
{
    perf_forget_made_up_time(&sample->time, &sample->sample.cpu);
    sample->sample.depth_limit = MOST_FRAMES;
    if (!events->parts.raw.size)
        return true;
    struct cursor payload = cursor_over(events->parts.raw, events->swapped);
    uint64_t ids = cursor_u64(&payload);
    sample->pid = (int32_t)(uint32_t)ids;
    sample->tid = (int32_t)(ids >> 32);
    /* perf writes its sums with the ids in this order, but its BPF program in the other. */
    sample->sample.may_swap_ids = true;
    sample->sample.weight = cursor_u64(&payload);
    sample->sample.mode = MODE_USER;
    sample->sample.has_ip = false;
    struct cursor entries = cursor_take_items(&payload, cursor_u64(&payload), sizeof(uint64_t));
    for (events->parts.chain.count = 0; entries.rest.size;)
        ARRAY_PUSH(events->parts.chain, cursor_u64(&entries));
    return !payload.overrun;
}
