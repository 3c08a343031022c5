#include "src/symbolize/symbolizer.h"

#include <stdlib.h>

#include "src/symbolize/addresses/samples.h"
#include "src/symbolize/android/proguard.h"
#include "src/symbolize/binaries/debuginfod.h"
#include "src/symbolize/unwind/scout.h"

struct symbol_cache {
    struct images images;
    struct kallsyms_files kallsyms_files;
    struct debuginfod *debuginfod;
    pthread_mutex_t lock;
    size_t users;          /* The symbolizers that have not finished. */
    pthread_cond_t unused; /* The last of them has left. */
};

struct symbolizer {
    struct collector *collector;
    struct resolver resolver;
    struct held_files held_files;
    struct processes processes;
    struct samples samples;
    unsigned traits;
    uint64_t lost_records, lost_samples, lost_sample_totals;
};

struct symbol_cache *symbol_cache_new(void)
{
    struct symbol_cache *cache = alloc_zeroed(1, sizeof *cache);
    cache->debuginfod = debuginfod_new();
    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->unused, NULL);
    return cache;
}

void symbol_cache_free(struct symbol_cache *cache)
{
    images_free(&cache->images);
    kallsyms_files_free(&cache->kallsyms_files);
    debuginfod_free(cache->debuginfod);
    pthread_mutex_destroy(&cache->lock);
    pthread_cond_destroy(&cache->unused);
    free(cache);
}

/* Images can be closed only while no one uses them, and readers that overlap would never allow it.
 */
static void join_cache(struct symbol_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    while (images_are_too_many(&cache->images))
        pthread_cond_wait(&cache->unused, &cache->lock);
    cache->users++;
    pthread_mutex_unlock(&cache->lock);
}

static void leave_cache(struct symbol_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    if (!--cache->users) {
        kallsyms_files_stop_reading(&cache->kallsyms_files);
        if (images_are_too_many(&cache->images))
            images_free(&cache->images);
        pthread_cond_broadcast(&cache->unused);
    }
    pthread_mutex_unlock(&cache->lock);
}

struct symbolizer *symbolizer_new(struct collector *collector, const struct symbol_options *options,
                                  struct timespec written, const char *directory)
{
    struct symbolizer *symbolizer = alloc_zeroed(1, sizeof *symbolizer);
    struct symbol_context context = {
        .options = options,
        .cache_lock = &options->cache->lock,
        .images = &options->cache->images,
        .kallsyms_files = &options->cache->kallsyms_files,
        .debuginfod = options->cache->debuginfod,
        .profile = collector->profile,
        .collector = collector,
        .written = written,
        .directory = directory,
        .held_files = &symbolizer->held_files,
    };
    join_cache(options->cache);
    symbolizer->collector = collector;
    resolver_init(&symbolizer->resolver, &context);
    processes_init(&symbolizer->processes, collector);
    samples_init(&symbolizer->samples, &symbolizer->processes, &symbolizer->resolver);
    return symbolizer;
}

static bool needs_running_kernel(struct resolver *resolver)
{
    const char *path = profile_text(resolver->context.profile, span_of(KERNEL_PATH));
    const struct listed_build_id *listed =
        registry_find(&resolver->binaries.build_ids, &path, sizeof path);
    if (!listed || resolver->context.options->kallsyms || resolver->kernel.source)
        return false;
    struct build_id running = running_kernel_build_id();
    return build_id_equal(&listed->id, &running);
}

void symbolizer_preload(struct symbolizer *symbolizer)
{
    const struct symbol_context *context = &symbolizer->resolver.context;
    symbolizer->samples.postponed.is_open = needs_running_kernel(&symbolizer->resolver);
    if (!symbolizer->samples.postponed.is_open || symbolizer->collector->options->jobs < 2)
        return;
    pthread_mutex_lock(context->cache_lock);
    kallsyms_files_read_ahead(context->kallsyms_files);
    pthread_mutex_unlock(context->cache_lock);
}

static void add_traits(struct symbolizer *symbolizer, unsigned more)
{
    unsigned traits = symbolizer->traits |= more;
    struct scheduler *scheduler = &symbolizer->samples.tracer.scheduler;
    symbolizer->samples.stack.simpleperf = traits & RECORDING_BY_SIMPLEPERF;
    symbolizer->resolver.input_has_mappings = !(traits & RECORDING_WITHOUT_MAPPINGS);
    symbolizer->resolver.context.monotonic_clock = traits & RECORDING_ON_MONOTONIC_CLOCK;
    symbolizer->resolver.context.live = traits & RECORDING_LIVE;
    scheduler->some_threads |= (traits & RECORDING_OF_SOME_THREADS) != 0;
    scheduler->woken_by_samples = traits & RECORDING_WOKEN_BY_SAMPLES;
    scheduler->in_container = traits & RECORDING_IN_CONTAINER;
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
    scheduler_record(&symbolizer->samples.tracer.scheduler, &task, record->time, &change);
}

static void add_fork(struct symbolizer *symbolizer, const struct record *record)
{
    const struct fork_record *fork = &record->fork;
    struct processes *processes = &symbolizer->processes;
    struct process *parent =
        processes_thread(processes, fork->parent_pid, fork->parent_tid)->process;
    /* The child inherits what was compiled until now. */
    if (record->pid != fork->parent_pid && record->time != NO_TIME)
        samples_advance_code(&symbolizer->samples, parent, record->time);
    processes_fork(processes, record);
}

static void add_mapping(struct symbolizer *symbolizer, const struct record *record)
{
    /* A guest's mappings would cover the host's. */
    if (record->mmap.mode == MODE_FOREIGN)
        return;
    struct record mapped = *record;
    struct binary *binary = binaries_add(&symbolizer->resolver.binaries, &mapped);
    struct samples *samples = &symbolizer->samples;
    if (samples->postponed.samples.count &&
        (mapped.mmap.mode == MODE_KERNEL || binary->kind == BINARY_KERNEL))
        postponed_close(&samples->postponed, &samples->stack);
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

/* The records that a recorder makes up as it starts have time 0, and perf records the fork of its
 * own helper long before it enables any event. simpleperf dates compiled code from when it was
 * compiled, which can be days earlier, so there the first sample is the start. */
static void note_time(struct symbolizer *symbolizer, const struct record *record)
{
    if (record->type < RECORD_SAMPLE || record->type == RECORD_FORK ||
        record->type == RECORD_PID_NAMESPACE || !record->time ||
        symbolizer->samples.stack.simpleperf)
        return;
    collector_note_time(symbolizer->collector, record->time);
    /* The events of a command that the recorder starts wait for its exec. */
    if (record->type == RECORD_COMM && record->comm.by_exec &&
        (symbolizer->traits & RECORDING_OF_SOME_THREADS))
        collector_note_enabled(symbolizer->collector, record->time);
}

void symbolizer_apply(struct symbolizer *symbolizer, const struct record *record)
{
    note_time(symbolizer, record);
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
        samples_add(&symbolizer->samples, record);
        break;
    case RECORD_COUNTED_SAMPLE:
        samples_add_counted(&symbolizer->samples, record);
        break;
    case RECORD_SWITCH:
        add_switch(symbolizer, record);
        break;
    case RECORD_EXIT:
        scheduler_exit(&symbolizer->samples.tracer.scheduler, record->tid, record->time);
        break;
    case RECORD_DEFERRED:
        samples_add_user_frames(&symbolizer->samples, record);
        break;
    case RECORD_MMAP:
        add_mapping(symbolizer, record);
        break;
    case RECORD_COMM:
        processes_comm(&symbolizer->processes, record);
        break;
    case RECORD_FORK:
        add_fork(symbolizer, record);
        break;
    case RECORD_PID_NAMESPACE:
        processes_enter_namespace(&symbolizer->processes, record);
        break;
    case RECORD_KSYMBOL:
        add_kernel_code(symbolizer, record);
        break;
    case RECORD_LOST:
        count_lost(symbolizer, record);
        break;
    }
}

bool symbolizer_needs_future_mmaps(struct symbolizer *symbolizer, const struct record *mmap)
{
    return binaries_may_be_replaced(&symbolizer->resolver.binaries, mmap);
}

struct scout *scout_new(struct symbolizer *symbolizer)
{
    return scout_for(&symbolizer->samples.stack.unwinder, &symbolizer->processes);
}

struct frame_span symbolizer_locate(struct symbolizer *symbolizer,
                                    const struct mmap_record *mapping, uint64_t address)
{
    struct resolver *resolver = &symbolizer->resolver;
    struct record record = {.type = RECORD_MMAP, .pid = NO_ID, .tid = NO_ID, .mmap = *mapping};
    struct binary *binary = binaries_add(&resolver->binaries, &record);
    if (binary->kind == BINARY_KERNEL && !resolver->kernel.image.binary)
        kernel_set_image(&resolver->kernel, binary, mapping);
    struct mapping mapped = {mapping->start, mapping->start + mapping->size, record.mmap.offset,
                             binary,         mapping->mode == MODE_KERNEL,   true};
    struct stack *stack = &symbolizer->samples.stack;
    stack->frames.count = 0;
    for (chain_id at = resolver_locate(resolver, &mapped, address, ADDRESS_EXACT); at;
         at = resolver->chains.items[at].caller)
        ARRAY_PUSH(stack->frames, resolver->chains.items[at].location);
    return (struct frame_span){stack->frames.items, stack->frames.count};
}

static void total_losses(struct symbolizer *symbolizer)
{
    struct collector *collector = symbolizer->collector;
    uint64_t records = symbolizer->lost_records, totals = symbolizer->lost_sample_totals;
    collector->input.lost += symbolizer->lost_samples + (records > totals ? records : totals);
}

void symbolizer_list_pids(const struct symbolizer *symbolizer, struct id_list *pids)
{
    const struct registry *processes = &symbolizer->processes.by_pid;
    for (size_t i = 0; i < processes->count; i++)
        ARRAY_PUSH(*pids, ((const struct process *)processes->items[i])->pid);
}

void symbolizer_finish(struct symbolizer *symbolizer)
{
    samples_finish(&symbolizer->samples);
    total_losses(symbolizer);
    if (symbolizer->collector->options->keep_inventory)
        binaries_list_modules(&symbolizer->resolver.binaries);
    processes_free(&symbolizer->processes);
    resolver_free(&symbolizer->resolver);
    held_files_free(&symbolizer->held_files);
    leave_cache(symbolizer->resolver.context.options->cache);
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
