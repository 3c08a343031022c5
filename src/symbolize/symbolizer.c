#include "src/symbolize/symbolizer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/collect/tracer.h"
#include "src/symbolize/addresses/deferred.h"
#include "src/symbolize/addresses/stack.h"
#include "src/symbolize/android/java_frames.h"
#include "src/symbolize/android/proguard.h"
#include "src/symbolize/binaries/preload.h"

struct symbol_cache {
    struct images images;
    struct kallsyms_files kallsyms_files;
};

struct symbolizer {
    struct collector *collector;
    struct resolver resolver;
    struct held_files held_files;
    struct processes processes;
    struct stack stack;
    struct java_frames java;
    struct deferred_samples deferred;
    struct tracer tracer;
    unsigned traits;
    uint64_t samples, samples_without_chain;
    uint64_t lost_records, lost_samples, lost_sample_totals;
};

struct symbol_cache *symbol_cache_new(void)
{
    return alloc_zeroed(1, sizeof(struct symbol_cache));
}

void symbol_cache_free(struct symbol_cache *cache)
{
    images_free(&cache->images);
    kallsyms_files_free(&cache->kallsyms_files);
    free(cache);
}

struct symbolizer *symbolizer_new(struct collector *collector, const struct symbol_options *options,
                                  struct timespec written, const char *directory)
{
    struct symbolizer *symbolizer = alloc_zeroed(1, sizeof *symbolizer);
    struct symbol_context context = {
        .options = options,
        .images = &options->cache->images,
        .kallsyms_files = &options->cache->kallsyms_files,
        .profile = collector->profile,
        .collector = collector,
        .written = written,
        .directory = directory,
        .held_files = &symbolizer->held_files,
    };
    symbolizer->collector = symbolizer->deferred.collector = collector;
    symbolizer->java.resolver = &symbolizer->resolver;
    symbolizer->tracer = tracer_for(collector);
    resolver_init(&symbolizer->resolver, &context);
    processes_init(&symbolizer->processes, collector);
    stack_init(&symbolizer->stack, &symbolizer->processes, &symbolizer->resolver);
    return symbolizer;
}

void symbolizer_preload(struct symbolizer *symbolizer)
{
    preload_symbols(&symbolizer->resolver);
}

static void add_traits(struct symbolizer *symbolizer, unsigned more)
{
    unsigned traits = symbolizer->traits |= more;
    struct scheduler *scheduler = &symbolizer->tracer.scheduler;
    symbolizer->stack.simpleperf = traits & RECORDING_BY_SIMPLEPERF;
    symbolizer->resolver.input_has_mappings = !(traits & RECORDING_WITHOUT_MAPPINGS);
    symbolizer->resolver.context.monotonic_clock = traits & RECORDING_ON_MONOTONIC_CLOCK;
    symbolizer->resolver.context.live = traits & RECORDING_LIVE;
    scheduler->some_threads |= (traits & RECORDING_OF_SOME_THREADS) != 0;
    scheduler->woken_by_samples = traits & RECORDING_WOKEN_BY_SAMPLES;
    scheduler->in_container = traits & RECORDING_IN_CONTAINER;
}

static void use_given_frames(struct symbolizer *symbolizer, const struct sample_record *sample)
{
    struct stack *stack = &symbolizer->stack;
    const struct profile *profile = symbolizer->collector->profile;
    if (sample->given_count != stack->frames.count)
        return;
    for (size_t i = 0; i < sample->given_count; i++) {
        const struct function *ours = profile_function_at(profile, stack->frames.items[i]);
        const struct function *given = profile_function_at(profile, sample->given_frames[i]);
        if (!ours->name && (given->name || (given->module && !ours->module)))
            stack->frames.items[i] = sample->given_frames[i];
    }
}

/* Brings what is known of a process's compiled code up to the time of its next sample. */
static void advance_compiled_code(struct symbolizer *symbolizer, struct process *process,
                                  uint64_t time)
{
    const struct symbol_context *context = &symbolizer->resolver.context;
    bool changed = context->live
                       ? late_names_advance(&symbolizer->stack.late_names, process->jit, time)
                       : process->jit && jit_code_advance(process->jit, context, time);
    if (changed)
        maps_invalidate(&symbolizer->processes.allocator, &process->maps);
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

static void add_sample(struct symbolizer *symbolizer, const struct record *record)
{
    const struct sample_record *sample = &record->sample;
    bool selected = collector_selects(symbolizer->collector, record->time, sample->cpu);
    bool traced = tracer_wants(&symbolizer->tracer, &sample->trace);
    if (!selected && !traced)
        return;
    const struct thread *thread =
        processes_thread(&symbolizer->processes, record->pid, record->tid);
    struct stack *stack = &symbolizer->stack;
    struct process *process = thread->process;
    if (is_wrappers_own(process, sample))
        return;
    advance_compiled_code(symbolizer, process, record->time);
    stack_read_sample(stack, thread, sample);
    if (process->left_wrapper && stack->user_maps == &process->maps_before_exec)
        return;
    symbolizer->samples++;
    symbolizer->samples_without_chain +=
        sample->has_ip && !sample->chain.count && !sample->user.has_stack;

    struct sample_origin origin = {
        .event = sample->event,
        .thread = sample->thread_name ? sample->thread_name : thread->name,
        .process = thread->process->name,
        .pid = thread->process->pid,
        .tid = record->tid,
        .cpu = sample->cpu,
        .time = record->time,
        .tally = {1, sample->weight},
        .truncated = stack->truncated,
    };
    if (stack->simpleperf) {
        use_given_frames(symbolizer, sample);
        stack->frames.count =
            java_frames_tidy(&symbolizer->java, stack->frames.items, stack->frames.count);
    }
    if (traced)
        tracer_sample(&symbolizer->tracer, &origin, &sample->trace,
                      (struct frame_span){stack->frames.items, stack->frames.count}, selected);
    if (!selected)
        return;
    if (stack->deferred)
        deferred_hold(&symbolizer->deferred, &origin, stack->cookie, stack->frames.items,
                      stack->frames.count, sample->mode == MODE_USER);
    else
        collector_add(symbolizer->collector, &origin, stack->frames.items, stack->frames.count);
}

static void trace_counted_sample(struct symbolizer *symbolizer, const struct record *record)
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
                                   .truncated = sample->truncated};
    tracer_sample(&symbolizer->tracer, &origin, &sample->trace,
                  (struct frame_span){sample->given_frames, sample->given_count},
                  !sample->unselected);
}

static struct task task_of(struct symbolizer *symbolizer, int32_t pid, int32_t tid)
{
    const struct thread *thread = processes_thread(&symbolizer->processes, pid, tid);
    return (struct task){thread->process->pid, tid, NULL, thread->name, thread->process->name};
}

static void add_switch(struct symbolizer *symbolizer, const struct record *record)
{
    struct switch_record change = record->switched;
    struct task task = {.pid = record->pid, .tid = record->tid, .name = change.thread_name};
    if (!(symbolizer->traits & RECORDING_WITH_NAMED_SWITCHES)) {
        if (processes_thread(&symbolizer->processes, record->pid, record->tid)
                ->process->wrapper_execs)
            return;
        task = task_of(symbolizer, record->pid, record->tid);
        if (change.machine_wide)
            change.other = task_of(symbolizer, change.other.pid, change.other.tid);
    }
    scheduler_record(&symbolizer->tracer.scheduler, &task, record->time, &change);
}

static void add_user_frames(struct symbolizer *symbolizer, const struct record *record)
{
    const struct deferred_record *deferred = &record->deferred;
    struct stack *stack = &symbolizer->stack;
    stack_read_deferred(stack, processes_thread(&symbolizer->processes, record->pid, record->tid),
                        deferred);
    deferred_answer(&symbolizer->deferred, record->tid, deferred->cookie, stack->frames.items,
                    stack->frames.count, stack->truncated);
}

static void add_mapping(struct symbolizer *symbolizer, const struct record *record)
{
    /* A guest's mappings would cover the host's. */
    if (record->mmap.mode == MODE_FOREIGN)
        return;
    struct record mapped = *record;
    struct binary *binary = binaries_add(&symbolizer->resolver.binaries, &mapped);
    if (binary->kind == BINARY_KERNEL)
        kernel_set_image(&symbolizer->resolver.kernel, binary, &mapped.mmap);
    processes_map(&symbolizer->processes, &mapped, binary);
}

static void add_kernel_code(struct symbolizer *symbolizer, const struct record *record)
{
    struct record mapped = {.type = RECORD_MMAP, .pid = -1, .tid = 0, .time = record->time};
    mapped.mmap = (struct mmap_record){
        .start = record->ksymbol.start,
        .size = record->ksymbol.size,
        .path = record->ksymbol.removed ? span_of("") : record->ksymbol.name,
        .mode = MODE_KERNEL,
        .executable = true,
        .jit = true,
    };
    add_mapping(symbolizer, &mapped);
}

/* perf 6.1 and later end a recording with untimed totals that repeat what LOST records told. */
static void count_lost(struct symbolizer *symbolizer, const struct record *record)
{
    if (!record->lost.samples_only)
        symbolizer->lost_records += record->lost.count;
    else if (record->time && record->time != NO_TIME)
        symbolizer->lost_samples += record->lost.count;
    else
        symbolizer->lost_sample_totals += record->lost.count;
}

void symbolizer_apply(struct symbolizer *symbolizer, const struct record *record)
{
    /* The records that a recorder makes up as it starts have time 0. simpleperf also dates compiled
     * code from when it was compiled, which can be days earlier, so there the first sample is the
     * start. */
    if (record->type >= RECORD_SAMPLE && record->time && !symbolizer->stack.simpleperf)
        collector_note_time(symbolizer->collector, record->time);
    struct resolver *resolver = &symbolizer->resolver;
    switch (record->type) {
    case RECORD_TRAITS:
        add_traits(symbolizer, record->traits);
        break;
    case RECORD_BUILD_ID:
        binaries_set_build_id(&resolver->binaries, &record->build_id);
        break;
    case RECORD_SYMBOLS:
        binaries_embed(&resolver->binaries, &record->embedded);
        break;
    case RECORD_KALLSYMS:
        kernel_embed(&resolver->kernel, &resolver->context, record->kallsyms);
        break;
    case RECORD_FUTURE_MMAP:
        binaries_note_future_mmap(&resolver->binaries, record);
        break;
    case RECORD_HELD_FILE:
        held_files_add(&symbolizer->held_files, symbolizer->collector->profile, record);
        break;
    case RECORD_WRAPPER:
        processes_thread(&symbolizer->processes, record->pid, record->pid)->process->wrapper_execs =
            record->wrapper_execs;
        break;
    case RECORD_SAMPLE:
        add_sample(symbolizer, record);
        break;
    case RECORD_COUNTED_SAMPLE:
        trace_counted_sample(symbolizer, record);
        break;
    case RECORD_SWITCH:
        add_switch(symbolizer, record);
        break;
    case RECORD_EXIT:
        scheduler_exit(&symbolizer->tracer.scheduler, record->tid, record->time);
        break;
    case RECORD_DEFERRED:
        add_user_frames(symbolizer, record);
        break;
    case RECORD_MMAP:
        add_mapping(symbolizer, record);
        break;
    case RECORD_COMM:
        processes_comm(&symbolizer->processes, record);
        break;
    case RECORD_FORK:
        processes_fork(&symbolizer->processes, record);
        break;
    case RECORD_KSYMBOL:
        add_kernel_code(symbolizer, record);
        break;
    case RECORD_LOST:
        count_lost(symbolizer, record);
        break;
    }
}

static void report_health(struct symbolizer *symbolizer)
{
    struct collector *collector = symbolizer->collector;
    uint64_t records = symbolizer->lost_records, totals = symbolizer->lost_sample_totals;
    collector->input.lost += symbolizer->lost_samples + (records > totals ? records : totals);
    if (symbolizer->deferred.unanswered)
        collector_warn(collector, NO_QUOTE,
                       "the deferred user frames of %" PRIu64 " samples never came",
                       symbolizer->deferred.unanswered);
    if (symbolizer->samples && symbolizer->samples_without_chain == symbolizer->samples)
        collector_note(collector, NO_QUOTE,
                       "no call chains were recorded, so each stack is one frame; record with -g");
}

void symbolizer_finish(struct symbolizer *symbolizer)
{
    deferred_finish(&symbolizer->deferred);
    tracer_finish(&symbolizer->tracer);
    report_health(symbolizer);
    if (symbolizer->collector->options->keep_inventory)
        binaries_list_modules(&symbolizer->resolver.binaries);
    java_frames_free(&symbolizer->java);
    stack_finish(&symbolizer->stack);
    processes_free(&symbolizer->processes);
    resolver_free(&symbolizer->resolver);
    held_files_free(&symbolizer->held_files);
    kallsyms_files_stop_reading(symbolizer->resolver.context.kallsyms_files);
    images_trim(symbolizer->resolver.context.images);
    free(symbolizer);
}

bool symbolizer_restore_names(struct profile *profile, const struct symbol_options *options,
                              struct error *err)
{
    if (!options->proguard)
        return true;
    struct mapped_file mapping;
    bool ok = mapped_file_open(&mapping, options->proguard, err) &&
              proguard_apply(profile, mapping.bytes, err);
    mapped_file_close(&mapping);
    return ok || fail_within(err, "%s", options->proguard);
}
