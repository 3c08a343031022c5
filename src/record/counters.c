#include "src/record/counters.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "aggregate/model/event_name.h"
#include "src/input/perf/header.h"
#include "src/record/proc.h"
#include "src/record/registers.h"

struct open_counter {
    int fd;
    size_t attr;
};

/* New kernels refuse an ordinary user unless its frames too are left out by name. */
static void exclude_kernel(struct perf_event_attr *attr)
{
    attr->exclude_kernel = attr->exclude_hv = attr->exclude_callchain_kernel = 1;
}

bool counters_parse_event(const char *event, struct perf_event_attr *attr, struct error *err)
{
    struct event_name name = event_name_parse(span_of(event));
    uint32_t type;
    uint64_t config;
    if (strchr(event, '/') || !span_only(name.modifiers, "uk") ||
        !perf_standard_event(name.base, &type, &config) ||
        (type == PERF_TYPE_SOFTWARE && config >= PERF_COUNT_SW_DUMMY))
        return fail(err, "it records only clocks, faults and generic hardware events, not %s",
                    event);
    *attr = (struct perf_event_attr){.type = type, .config = config};
    attr->exclude_hv = name.modifiers.size > 0;
    attr->exclude_user = name.modifiers.size && !span_has(name.modifiers, "u");
    if (name.modifiers.size && !span_has(name.modifiers, "k"))
        exclude_kernel(attr);
    return true;
}

static void set_sampling(struct perf_event_attr *attr, size_t frequency)
{
    const uint64_t usual_most_frames = 127;
    uint64_t most_frequency = proc_kernel_setting("perf_event_max_sample_rate", frequency);
    attr->inherit = attr->disabled = attr->sample_id_all = 1;
    attr->freq = frequency > 0;
    if (frequency)
        attr->sample_freq = frequency < most_frequency ? frequency : most_frequency;
    else
        attr->sample_period = 1;
    attr->sample_type =
        SAMPLE_FIXED_FIELDS | SAMPLE_CALLCHAIN | (SAMPLED_REGISTERS ? SAMPLE_STACK_FIELDS : 0);
    attr->sample_regs_user = SAMPLED_REGISTERS;
    attr->sample_max_stack =
        (uint16_t)proc_kernel_setting("perf_event_max_stack", usual_most_frames);
}

/* Changes an event that was refused with `problem` to the next best, if there is one. */
static bool settle_for_less(struct perf_event_attr *attr, int problem)
{
    bool is_forbidden = problem == EACCES || problem == EPERM;
    if (is_forbidden && !attr->exclude_kernel && !attr->exclude_user) {
        exclude_kernel(attr);
        return true;
    }
    if (is_forbidden || attr->type != PERF_TYPE_HARDWARE ||
        attr->config != PERF_COUNT_HW_CPU_CYCLES)
        return false;
    attr->type = PERF_TYPE_SOFTWARE;
    attr->config = PERF_COUNT_SW_CPU_CLOCK;
    return true;
}

static bool fail_to_open(const char *event, int problem, struct error *err)
{
    if (problem == ENOENT || problem == EOPNOTSUPP)
        return fail(err, "this machine cannot sample %s", event);
    return fail(err, "perf_event_open is refused for %s: %s", event, strerror(problem));
}

/* Finds out on ourselves what the kernel allows. */
static bool negotiate(struct perf_event_attr *attr, const char *event, int cpu, struct error *err)
{
    int fd;
    while ((fd = rings_open_event(*attr, 0, cpu)) < 0)
        if (!settle_for_less(attr, errno))
            return fail_to_open(event, errno, err);
    close(fd);
    return true;
}

/* Returns an errno, or 0. */
static int open_for_thread(struct counters *counters, int32_t tid, const struct rings *rings)
{
    for (const struct ring *ring = rings->items; ring < rings->items + rings->count; ring++) {
        for (size_t attr = 0; attr < counters->attr_count; attr++) {
            int fd = rings_open_event(counters->attrs[attr], tid, ring->cpu);
            if (fd < 0)
                return errno == ESRCH ? 0 : errno;
            ARRAY_PUSH(counters->open, (struct open_counter){fd, attr});
            if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) != 0)
                return errno;
        }
    }
    return 0;
}

static int open_for_process(struct counters *counters, int32_t pid, const struct rings *rings)
{
    struct id_list tids = proc_threads(pid);
    int problem = 0;
    for (size_t i = 0; !problem && i < tids.count; i++)
        problem = open_for_thread(counters, tids.items[i], rings);
    free(tids.items);
    return problem;
}

bool counters_open(struct counters *counters, const struct recording *recording,
                   const struct rings *rings, struct error *err)
{
    const struct sampling *sampling = recording->sampling;
    struct perf_event_attr *attr = counters->attrs;
    if (!counters_parse_event(sampling->event, attr, err))
        return false;
    set_sampling(attr, sampling->frequency);
    if (!negotiate(attr, sampling->event, rings->items[0].cpu, err))
        return false;
    counters->attrs[1] = *attr;
    counters->attr_count = 1 + sampling->adds_frame_pointers;
    attr->sample_stack_user = (uint32_t)recording->stack_bytes;
    attr->exclude_callchain_user = recording->stack_bytes > 0;
    attr->mmap = attr->mmap2 = attr->comm = attr->comm_exec = attr->task = 1;
    attr->context_switch = sampling->adds_switches;
    for (size_t i = 0; i < recording->pids->count; i++) {
        int problem = open_for_process(counters, recording->pids->items[i], rings);
        /* A descendant may be another user's. Its time then shows as being in no sample. */
        if (problem && (i == 0 || problem != EACCES))
            return fail_to_open("the process", problem, err);
    }
    return true;
}

void counters_close(struct counters *counters)
{
    for (size_t i = 0; i < counters->open.count; i++)
        close(counters->open.items[i].fd);
    free(counters->open.items);
}

void counters_describe(const struct counters *counters, struct perf_events *events)
{
    for (size_t i = 0; i < counters->attr_count; i++) {
        struct span attr = {(const char *)&counters->attrs[i], sizeof counters->attrs[i]};
        perf_add_attr(events, cursor_over(attr, false), (struct cursor){0});
    }
    uint64_t id;
    for (size_t i = 0; i < counters->open.count; i++)
        if (ioctl(counters->open.items[i].fd, PERF_EVENT_IOC_ID, &id) == 0)
            perf_events_add_id(events, counters->open.items[i].attr, id);
}

void counters_enable(const struct counters *counters, bool enabled)
{
    for (size_t i = 0; i < counters->open.count; i++)
        ioctl(counters->open.items[i].fd, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE,
              0);
}
