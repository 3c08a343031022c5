#include "src/symbolize/addresses/samples.h"

#include <inttypes.h>

void samples_init(struct samples *samples, struct processes *processes, struct resolver *resolver)
{
    *samples =
        (struct samples){.collector = resolver->context.collector, .java.resolver = resolver};
    tracer_init(&samples->tracer, samples->collector);
    stack_init(&samples->stack, processes, resolver);
}

static void use_given_frames(struct samples *samples, const struct sample_record *sample)
{
    struct stack *stack = &samples->stack;
    const struct profile *profile = samples->collector->profile;
    if (sample->given_count != stack->frames.count)
        return;
    for (size_t i = 0; i < sample->given_count; i++) {
        const struct function *ours = profile_function_at(profile, stack->frames.items[i]);
        const struct function *given = profile_function_at(profile, sample->given_frames[i]);
        if (!ours->name && (given->name || (given->module && !ours->module)))
            stack->frames.items[i] = sample->given_frames[i];
    }
}

void samples_advance_code(struct samples *samples, struct process *process, uint64_t time)
{
    const struct symbol_context *context = &samples->stack.resolver->context;
    bool changed = context->live
                       ? late_names_advance(&samples->stack.late_names, process->jit, time)
                       : process->jit && jit_code_advance(process->jit, context, time);
    if (changed)
        maps_invalidate(&samples->stack.processes->allocator, &process->maps);
}

/* A wrapper's waits are left out, and its start-up. A shell that works for longer than that is
 * running a script of the user's, which may be what got slower. */
static bool is_wrappers_own(struct process *process, const struct sample_record *sample)
{
    const uint64_t start_up_ns = 20000000, ns_for_other_events = 100000;
    if (!process->wrapper_execs)
        return false;
    if (sample->trace.kind)
        return true;
    process->wrapper_ns +=
        sample->event->unit == UNIT_NANOSECONDS ? sample->weight : ns_for_other_events;
    return process->wrapper_ns <= start_up_ns;
}

/* Only a sample that goes straight to the collector can wait for the kernel's symbols. */
static void read_stack(struct samples *samples, const struct thread *thread,
                       const struct sample_record *sample, bool traced)
{
    struct stack *stack = &samples->stack;
    stack->postpones_kernel = samples->postponed.is_open && !traced;
    stack_read_sample(stack, thread, sample);
    stack->postpones_kernel = false;
    if (stack->deferred && stack->postponed.count)
        stack_read_sample(stack, thread, sample);
}

void samples_add(struct samples *samples, const struct record *record)
{
    const struct sample_record *sample = &record->sample;
    bool selected = collector_selects(samples->collector, record->time, sample->cpu);
    bool traced = tracer_wants(&samples->tracer, &sample->trace);
    if (!selected && !traced)
        return;
    struct processes *processes = samples->stack.processes;
    bool is_swapped =
        sample->may_swap_ids && processes_find_thread(processes, record->tid, record->pid);
    int32_t pid = is_swapped ? record->tid : record->pid,
            tid = is_swapped ? record->pid : record->tid;
    const struct thread *thread = processes_thread(processes, pid, tid);
    struct stack *stack = &samples->stack;
    struct process *process = thread->process;
    if (is_wrappers_own(process, sample))
        return;
    samples_advance_code(samples, process, record->time);
    read_stack(samples, thread, sample, traced);
    if (process->left_wrapper && stack->user_maps == &process->maps_before_exec)
        return;
    samples->count++;
    samples->without_chain += sample->has_ip && !sample->chain.count && !sample->user.has_stack;

    struct sample_origin origin = {
        .event = sample->event,
        .thread = sample->thread_name ? sample->thread_name : thread->name,
        .process = thread->process->name,
        .pid = thread->process->pid,
        .tid = tid,
        .cpu = sample->cpu,
        .time = record->time,
        .tally = {1, sample->weight},
        .truncated = stack->truncated,
        .deferral = {tid, stack->deferred ? stack->cookie : 0},
    };
    if (stack->postponed.count) {
        postponed_add(&samples->postponed, stack, &origin);
        return;
    }
    if (stack->simpleperf) {
        use_given_frames(samples, sample);
        stack->frames.count =
            java_frames_tidy(&samples->java, stack->frames.items, stack->frames.count);
    }
    struct frame_span frames = {stack->frames.items, stack->frames.count};
    deferred_expect(&samples->tracer.deferred, origin.deferral);
    if (traced)
        tracer_sample(&samples->tracer, &origin, &sample->trace, frames, selected);
    if (selected)
        deferred_collect(&samples->tracer.deferred, samples->collector, &origin, frames,
                         sample->mode == MODE_USER);
}

void samples_add_counted(struct samples *samples, const struct record *record)
{
    const struct sample_record *sample = &record->sample;
    struct sample_origin origin = {.event = sample->event,
                                   .thread = sample->thread_name,
                                   .process = sample->process_name,
                                   .pid = record->pid,
                                   .tid = record->tid,
                                   .cpu = sample->cpu,
                                   .time = record->time,
                                   .tally = {1, sample->weight},
                                   .truncated = sample->truncated,
                                   .deferral = {record->tid, sample->cookie}};
    struct frame_span frames = {sample->given_frames, sample->given_count};
    deferred_expect(&samples->tracer.deferred, origin.deferral);
    if (sample->cookie && !sample->unselected)
        deferred_collect(&samples->tracer.deferred, samples->collector, &origin, frames, false);
    if (tracer_wants(&samples->tracer, &sample->trace))
        tracer_sample(&samples->tracer, &origin, &sample->trace, frames, !sample->unselected);
}

void samples_add_user_frames(struct samples *samples, const struct record *record)
{
    const struct deferred_record *deferred = &record->deferred;
    struct stack *stack = &samples->stack;
    struct frame_span frames = deferred->given_frames;
    bool truncated = deferred->truncated;
    if (!frames.depth) {
        stack_read_deferred(
            stack, processes_thread(samples->stack.processes, record->pid, record->tid), deferred);
        frames = (struct frame_span){stack->frames.items, stack->frames.count};
        truncated = stack->truncated;
    }
    deferred_answer(&samples->tracer.deferred, (struct deferral){record->tid, deferred->cookie},
                    frames, truncated);
}

void samples_finish(struct samples *samples)
{
    struct collector *collector = samples->collector;
    postponed_close(&samples->postponed, &samples->stack);
    tracer_finish(&samples->tracer);
    if (samples->tracer.deferred.unanswered)
        collector_warn(collector, NO_QUOTE,
                       "the deferred user frames of %" PRIu64 " samples never came",
                       samples->tracer.deferred.unanswered);
    if (samples->count && samples->without_chain == samples->count)
        collector_note(collector, NO_QUOTE,
                       "no call chains were recorded, so each stack is one frame; record with -g");
    java_frames_free(&samples->java);
    stack_finish(&samples->stack);
}
