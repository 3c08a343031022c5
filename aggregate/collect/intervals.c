#include "aggregate/collect/intervals.h"

static struct sample_origin origin_of(struct event *event, const struct task *task,
                                      struct interval interval)
{
    return (struct sample_origin){.event = event,
                                  .thread = task->name ? task->name : task->tid_text,
                                  .process = task->process,
                                  .pid = task->pid,
                                  .tid = task->tid,
                                  .cpu = interval.cpu,
                                  .time = interval.from,
                                  .is_interval = true,
                                  .tally = {1, interval.to - interval.from}};
}

/* perf follows forks and mappings for tens of milliseconds before it enables its events, and
 * nothing is known of who ran then. */
static uint64_t watched_from(const struct collector *collector)
{
    uint64_t from = collector_window_start(collector);
    return collector->enabled_time > from ? collector->enabled_time : from;
}

/* Cuts an interval to --time. Returns false if that, or --cpu, leaves nothing of it. */
static bool clip(const struct collector *collector, struct interval *interval)
{
    uint64_t from = watched_from(collector), to = collector_window_end(collector);
    interval->from = interval->from > from ? interval->from : from;
    interval->to = interval->to < to ? interval->to : to;
    return interval->from < interval->to &&
           id_list_allows(&collector->options->cpus, interval->cpu);
}

static struct root_activity *activity_at(const struct intervals *intervals, node_id root)
{
    struct profile *profile = intervals->collector->profile;
    return activity_root(&profile->activity, profile->tree.nodes[root].key);
}

void intervals_add_run(struct intervals *intervals, const struct task *task,
                       struct interval interval)
{
    struct collector *collector = intervals->collector;
    struct activity *activity = &collector->profile->activity;
    if (!clip(collector, &interval))
        return;
    struct cpu_activity *cpu = interval.cpu == NO_ID ? NULL : activity_cpu(activity, interval.cpu);
    uint64_t ns = interval.to - interval.from, start = watched_from(collector);
    if (task->tid == 0)
        return;
    struct sample_origin origin =
        origin_of(derived_event(intervals->collector, &intervals->on_cpu, ON_CPU, UNIT_NANOSECONDS),
                  task, interval);
    collector_add(collector, &origin, NULL, 0);
    if (!cpu)
        return;
    cpu->busy += ns;
    activity_plot_run(activity, cpu,
                      origin.thread ? origin.thread
                                    : profile_format(collector->profile, "tid %d", task->tid),
                      interval.from - start, interval.to - start);
}

static node_id below_wait_frame(struct intervals *intervals, node_id node, enum wait wait)
{
    static const char *const names[WAIT_EXITED] = {NULL, "[blocked]", "[sleeping]",
                                                   "[uninterruptible]", PREEMPTED_FRAME};
    struct profile *profile = intervals->collector->profile;
    if (!names[wait])
        return node;
    if (!intervals->wait_frames[wait])
        intervals->wait_frames[wait] =
            1 + profile_plain_location(
                    profile,
                    &(struct function){.name = profile_text(profile, span_of(names[wait])),
                                       .kind = FRAME_KERNEL},
                    0);
    return tree_child(&profile->tree, node, intervals->wait_frames[wait] - 1);
}

static void add_whole_wait(void *context, const struct held_sample *sample, struct frame_span stack)
{
    struct intervals *intervals = context;
    struct collector *collector = intervals->collector;
    node_id root = collector_root(collector, &sample->origin);
    collector_add_at(collector, &sample->origin,
                     collector_descend(collector, below_wait_frame(intervals, root, sample->wait),
                                       stack.frames, stack.depth));
    struct root_activity *activity = activity_at(intervals, root);
    if (sample->origin.tally.weight > activity->longest_wait.length)
        activity->longest_wait = (struct time_span){
            collector_elapsed(collector, sample->origin.time), sample->origin.tally.weight};
}

void intervals_add_wait(struct intervals *intervals, const struct task *task,
                        struct interval interval, enum wait wait, const struct wait_stack *stack)
{
    if (!clip(intervals->collector, &interval))
        return;
    struct event *event =
        derived_event(intervals->collector, &intervals->off_cpu, OFF_CPU, UNIT_NANOSECONDS);
    struct held_sample sample = {.origin = origin_of(event, task, interval),
                                 .deliver = add_whole_wait,
                                 .context = intervals,
                                 .wait = wait};
    sample.origin.truncated = stack->truncated;
    sample.origin.deferral = stack->deferral;
    deferred_add(intervals->deferred, &sample,
                 (struct frame_span){stack->frames.items, stack->frames.count});
}

void intervals_count_switch(struct intervals *intervals, const struct task *task, uint64_t time,
                            int32_t cpu)
{
    struct interval moment = {time, time + 1, cpu};
    struct event *event =
        derived_event(intervals->collector, &intervals->on_cpu, ON_CPU, UNIT_NANOSECONDS);
    derived_event(intervals->collector, &intervals->off_cpu, OFF_CPU, UNIT_NANOSECONDS);
    struct sample_origin origin = origin_of(event, task, moment);
    if (clip(intervals->collector, &moment))
        activity_at(intervals, collector_root(intervals->collector, &origin))->switches++;
}

void intervals_finish(struct intervals *intervals, uint64_t end)
{
    const struct collector *collector = intervals->collector;
    uint64_t from = watched_from(collector), to = collector_window_end(collector);
    to = end < to ? end : to;
    uint64_t watched_ns = to > from ? to - from : 0;
    collector->profile->activity.cpu_ns += watched_ns;
    activity_end_cpu_plot(&collector->profile->activity, watched_ns);
}
