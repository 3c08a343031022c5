#include "aggregate/collect/scheduler.h"

#include <inttypes.h>
#include <stdlib.h>

enum state { UNSEEN, RUNNING, WAITING, UNKNOWN };

struct thread_state {
    const char *tid_text;  /* With the next two, the key. */
    int32_t tid, idle_cpu; /* Each CPU has an idle task of its own, though all have tid 0. */
    struct task task;
    int32_t inner_tid; /* If not 0, what it is called in the recorder's PID namespace. */
    enum state state;
    uint64_t since;
    int32_t cpu;
    bool by_sample;            /* A sample set the state, and a switch record may repeat it. */
    struct interval first_run; /* If it was running when the trace began; `from` is not set. */
    struct task first_task;

    enum wait wait;
    struct wait_stack stack;
};

struct cpu_state {
    int32_t cpu; /* The key. */
    bool seen;
    struct thread_state *current;
    uint64_t since; /* Its last switch. */
};

static bool is_known(const struct task *task)
{
    return task->tid_text || task->tid >= 0;
}

static struct thread_state *state_of(struct scheduler *scheduler, const struct task *task,
                                     int32_t cpu)
{
    struct thread_state key = {
        .tid_text = task->tid_text, .tid = task->tid, .idle_cpu = task->tid == 0 ? cpu : 0};
    struct thread_state *thread =
        registry_intern(&scheduler->threads, &key, offsetof(struct thread_state, task), sizeof key);
    struct task known =
        thread->state == UNSEEN && !thread->stack.frames.count ? NO_TASK : thread->task;
    thread->task = *task;
    thread->task.tid = thread->inner_tid ? thread->inner_tid : task->tid;
    thread->task.pid = task->pid >= 0 ? task->pid : known.pid;
    thread->task.name = task->name ? task->name : known.name;
    thread->task.process = task->process ? task->process : known.process;
    return thread;
}

static struct cpu_state *cpu_of(struct scheduler *scheduler, int32_t cpu)
{
    return cpu == NO_ID || scheduler->some_threads
               ? NULL
               : registry_intern(&scheduler->cpus, &cpu, sizeof cpu, sizeof(struct cpu_state));
}

static void keep_stack(struct thread_state *thread, struct frame_span stack,
                       const struct sample_origin *origin)
{
    struct wait_stack *kept = &thread->stack;
    kept->frames.count = stack.depth;
    kept->truncated = origin->truncated;
    kept->deferral = origin->deferral;
    if (stack.depth)
        memcpy(ARRAY_RESERVE(kept->frames, stack.depth), stack.frames,
               stack.depth * sizeof *stack.frames);
}

static void end_run(struct scheduler *scheduler, const struct thread_state *thread, uint64_t time)
{
    /* A sample shows that a thread is running, but not since when. */
    if (!scheduler->some_threads || scheduler->has_records)
        intervals_add_run(&scheduler->intervals, &thread->task,
                          (struct interval){thread->since, time, thread->cpu});
}

static void end_wait(struct scheduler *scheduler, const struct thread_state *thread, uint64_t time)
{
    intervals_add_wait(&scheduler->intervals, &thread->task,
                       (struct interval){thread->since, time, thread->cpu}, thread->wait,
                       &thread->stack);
}

/* A thread leaves a CPU. If that contradicts the previous switch then events were lost, and the
 * time between the two is charged to no thread. */
static void leave(struct scheduler *scheduler, struct thread_state *thread, uint64_t time,
                  int32_t cpu_id, enum wait wait)
{
    struct cpu_state *cpu = cpu_of(scheduler, cpu_id);
    scheduler->switches++;
    if (thread->state == RUNNING && time >= thread->since && (!cpu || cpu->current == thread)) {
        end_run(scheduler, thread, time);
    } else if (thread->state == UNSEEN && (!cpu || !cpu->seen)) {
        thread->first_run = (struct interval){0, time, cpu_id};
        thread->first_task = thread->task;
    } else {
        scheduler->contradictions += !cpu || cpu->seen; /* perf starts one CPU after another. */
        /* The switch to it was lost. Its wait lasted at least until the CPU's last switch. */
        if (cpu && cpu->current && thread->state == WAITING)
            end_wait(scheduler, thread, cpu->since);
    }
    if (cpu && cpu->current && cpu->current->state == RUNNING && cpu->current->cpu == cpu_id)
        cpu->current->state = UNKNOWN;
    if (cpu)
        *cpu = (struct cpu_state){.cpu = cpu_id, .seen = true, .since = time};
    if (thread->tid != 0)
        intervals_count_switch(&scheduler->intervals, &thread->task, time, cpu_id);
    thread->state = wait == WAIT_EXITED || thread->tid == 0 ? UNKNOWN : WAITING;
    thread->since = time;
    thread->cpu = cpu_id;
    thread->wait = wait;
}

static void enter(struct scheduler *scheduler, struct thread_state *thread, uint64_t time,
                  int32_t cpu_id)
{
    struct cpu_state *cpu = cpu_of(scheduler, cpu_id);
    if (thread->state == WAITING && time >= thread->since)
        end_wait(scheduler, thread, time);
    else if (cpu && thread->state == RUNNING && thread->cpu != NO_ID)
        /* The switch out on its old CPU was lost. leave() counts that at the CPU's next switch. */
        cpu_of(scheduler, thread->cpu)->current = NULL;
    else
        scheduler->contradictions += thread->state == WAITING || thread->state == RUNNING;
    keep_stack(thread, (struct frame_span){0}, &(struct sample_origin){0});
    thread->state = RUNNING;
    thread->since = time;
    thread->cpu = cpu_id;
    thread->by_sample = false;
    if (cpu)
        *cpu = (struct cpu_state){.cpu = cpu_id, .seen = true, .current = thread, .since = time};
}

/* A tracepoint's fields hold the kernel's thread ids. Samples and records hold those of the
 * recorder's PID namespace, which differ in a container and are 0 for what runs outside it. */
static struct thread_state *switched_out(struct scheduler *scheduler, struct task previous,
                                         const struct task *sampled, int32_t cpu)
{
    bool differs = switch_has_both_ids(sampled->tid, &previous) && sampled->tid != previous.tid;
    if (!differs || sampled->tid != 0) {
        previous.pid = sampled->pid;
        previous.process = sampled->process;
        previous.name = previous.name ? previous.name : sampled->name;
    }
    if (differs && sampled->tid != 0 && scheduler->some_threads)
        previous.tid = sampled->tid;
    struct thread_state *thread = state_of(scheduler, &previous, cpu);
    if (differs) {
        thread->inner_tid = sampled->tid;
        thread->task.tid = sampled->tid ? sampled->tid : previous.tid;
    }
    return thread;
}

static void switch_by_sample(struct scheduler *scheduler, const struct task *sampled,
                             const struct sample_origin *origin, const struct trace_fields *fields,
                             struct frame_span stack)
{
    struct task previous =
        fields->decoded && is_known(&fields->previous) ? fields->previous : *sampled;
    scheduler->some_threads |= !fields->decoded;
    if (!is_known(&previous))
        return;
    struct thread_state *thread = switched_out(scheduler, previous, sampled, origin->cpu);
    leave(scheduler, thread, origin->time, origin->cpu,
          fields->decoded ? fields->wait : WAIT_UNKNOWN);
    keep_stack(thread, stack, origin);
    thread->by_sample = true;
    if (!scheduler->some_threads && is_known(&fields->next))
        enter(scheduler, state_of(scheduler, &fields->next, origin->cpu), origin->time,
              origin->cpu);
}

void scheduler_sample(struct scheduler *scheduler, const struct sample_origin *origin,
                      const struct trace_fields *fields, struct frame_span stack)
{
    struct task task = {origin->pid, origin->tid, NULL, origin->thread, origin->process};
    if (origin->time == NO_TIME) {
        scheduler->untimed += fields->kind == TRACE_SWITCH;
        return;
    }
    if (scheduler->woken_by_samples && is_known(&task)) {
        struct thread_state *thread = state_of(scheduler, &task, origin->cpu);
        if (thread->state == WAITING) {
            enter(scheduler, thread, origin->time, origin->cpu);
            thread->by_sample = true;
        }
    }
    if (fields->kind == TRACE_SWITCH)
        switch_by_sample(scheduler, &task, origin, fields, stack);
    else if (fields->kind == TRACE_SWITCH_STACK && is_known(&task))
        keep_stack(state_of(scheduler, &task, origin->cpu), stack, origin);
}

/* perf records a machine-wide switch twice: for the thread that leaves and for the next one. */
static void switch_machine_wide(struct scheduler *scheduler, const struct task *task, uint64_t time,
                                const struct switch_record *record)
{
    const struct task *previous = record->out ? task : &record->other,
                      *next = record->out ? &record->other : task;
    struct cpu_state *cpu = cpu_of(scheduler, record->cpu);
    struct thread_state *coming = is_known(next) ? state_of(scheduler, next, record->cpu) : NULL;
    if (!coming || (cpu ? cpu->current == coming : coming->state == RUNNING))
        return;
    /* A task that is exiting has no ids any more. */
    if (is_known(previous))
        leave(scheduler, state_of(scheduler, previous, record->cpu), time, record->cpu,
              record->wait);
    else if (cpu && cpu->current)
        leave(scheduler, cpu->current, time, record->cpu, WAIT_EXITED);
    enter(scheduler, coming, time, record->cpu);
}

void scheduler_record(struct scheduler *scheduler, const struct task *task, uint64_t time,
                      const struct switch_record *record)
{
    scheduler->has_records = true;
    scheduler->some_threads |= !record->machine_wide;
    scheduler->untimed += time == NO_TIME;
    if (time == NO_TIME)
        return;
    collector_note_enabled(scheduler->intervals.collector, time);
    collector_note_end(scheduler->intervals.collector, time);
    if (record->machine_wide) {
        /* In a container these have other ids than sched_switch, which tells the same switches. */
        if (!scheduler->in_container)
            switch_machine_wide(scheduler, task, time, record);
        return;
    }
    if (!is_known(task))
        return;
    struct thread_state *thread = state_of(scheduler, task, record->cpu);
    bool repeats =
        thread->by_sample && (record->out ? thread->state != RUNNING : thread->state == RUNNING);
    if (repeats && record->out && thread->wait == WAIT_UNKNOWN)
        thread->wait = record->wait;
    else if (!repeats && record->out)
        leave(scheduler, thread, time, record->cpu, record->wait);
    else if (!repeats)
        enter(scheduler, thread, time, record->cpu);
    thread->by_sample = false;
}

/* When only chosen threads are recorded, no switch follows a thread's exit. */
void scheduler_exit(struct scheduler *scheduler, int32_t tid, uint64_t time)
{
    struct thread_state key = {.tid = tid};
    struct thread_state *thread =
        registry_find(&scheduler->threads, &key, offsetof(struct thread_state, task));
    if (!thread || !scheduler->some_threads || time == NO_TIME)
        return;
    collector_note_end(scheduler->intervals.collector, time);
    if (thread->state == RUNNING)
        end_run(scheduler, thread, time);
    thread->state = UNKNOWN;
}

static void report(const struct scheduler *scheduler, bool one_sided, uint64_t waiting)
{
    struct collector *collector = scheduler->intervals.collector;
    if (scheduler->untimed)
        collector_warn(collector, NO_QUOTE,
                       "%" PRIu64 " switches have no time, and are in neither on-cpu nor off-cpu",
                       scheduler->untimed);
    if (one_sided && !scheduler->woken_by_samples)
        collector_warn(
            collector, NO_QUOTE,
            "it does not show when threads get the CPU back, so on-cpu and off-cpu lack most "
            "of their time; record with -a or --switch-events");
    else if (scheduler->contradictions)
        collector_warn(collector, NO_QUOTE,
                       "%" PRIu64 " of %" PRIu64
                       " switches contradict the one before, as after lost events; "
                       "the time between them is left out, and counts as idle for their CPU",
                       scheduler->contradictions, scheduler->switches);
    if (waiting && !one_sided)
        collector_note(collector, NO_QUOTE,
                       "off-cpu leaves out %" PRIu64
                       " wait%s that had not ended when the recording did",
                       waiting, waiting == 1 ? "" : "s");
}

void scheduler_finish(struct scheduler *scheduler)
{
    const uint64_t enough_to_judge = 4;
    struct collector *collector = scheduler->intervals.collector;
    /* Not every format says that only some threads were recorded. */
    bool one_sided =
        !scheduler->has_records && scheduler->switches &&
        (scheduler->some_threads || (scheduler->switches >= enough_to_judge &&
                                     scheduler->contradictions > scheduler->switches / 2));
    uint64_t waiting = 0;
    for (size_t i = 0; i < scheduler->threads.count; i++) {
        struct thread_state *thread = scheduler->threads.items[i];
        const struct cpu_state *cpu =
            thread->state == RUNNING ? cpu_of(scheduler, thread->cpu) : NULL;
        if (!one_sided)
            intervals_add_run(&scheduler->intervals, &thread->first_task, thread->first_run);
        if (!one_sided && thread->state == RUNNING && (!cpu || cpu->current == thread))
            end_run(scheduler, thread, collector->end_time);
        waiting += thread->state == WAITING;
        free(thread->stack.frames.items);
    }
    if (scheduler->switches || scheduler->has_records) {
        collector->profile->activity.some_threads |= scheduler->some_threads || one_sided;
        intervals_finish(&scheduler->intervals, collector->end_time);
    }
    report(scheduler, one_sided, waiting);
    registry_free(&scheduler->threads);
    registry_free(&scheduler->cpus);
}
