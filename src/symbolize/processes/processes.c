#include "src/symbolize/processes/processes.h"

#include <stdlib.h>

#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/processes/moved_code.h"

void processes_init(struct processes *processes, struct collector *collector)
{
    *processes = (struct processes){.collector = collector};
    processes->kernel_image = maps_empty(&processes->allocator);
    processes->kernel_modules = maps_empty(&processes->allocator);
}

void processes_free(struct processes *processes)
{
    for (size_t i = 0; i < processes->jit_codes.count; i++)
        jit_code_free(processes->jit_codes.items[i]);
    free(processes->jit_codes.items);
    registry_free(&processes->by_pid);
    registry_free(&processes->threads);
    registry_free(&processes->pid_namespaces);
    arena_free(&processes->allocator.arena);
}

static void list_process(struct processes *processes, struct process *process, int32_t parent,
                         bool by_exec)
{
    struct profile *profile = processes->collector->profile;
    if (!processes->collector->options->keep_inventory || process->pid <= 0)
        return;
    ARRAY_PUSH(profile->processes,
               (struct process_entry){process->pid, parent, process->name, by_exec});
    process->entry = profile->processes.count;
}

static struct process *intern_process(struct processes *processes, int32_t pid)
{
    return registry_intern(&processes->by_pid, &pid, sizeof pid, sizeof(struct process));
}

static struct process *find_process(struct processes *processes, int32_t pid)
{
    struct process *process = intern_process(processes, pid);
    if (!process->maps.version) {
        process->maps = maps_empty(&processes->allocator);
        list_process(processes, process, NO_ID, false);
    }
    return process;
}

struct thread *processes_thread(struct processes *processes, int32_t pid, int32_t tid)
{
    struct thread **recent = &processes->recent_threads[(uint32_t)tid % RECENT_THREADS];
    if (!*recent || (*recent)->tid != tid)
        *recent = registry_intern(&processes->threads, &tid, sizeof tid, sizeof **recent);
    struct thread *thread = *recent;
    if (thread->process && (thread->process->pid == pid || (pid < 0 && tid >= 0)))
        return thread;
    /* A known tid in another process was reused, and we missed the fork. */
    if (thread->process && thread->process->pid >= 0)
        thread->name = NULL;
    thread->process = find_process(processes, pid);
    return thread;
}

const struct thread *processes_find_thread(const struct processes *processes, int32_t pid,
                                           int32_t tid)
{
    const struct thread *thread = registry_find(&processes->threads, &tid, sizeof tid);
    return thread && thread->process && thread->process->pid == pid ? thread : NULL;
}

static void inherit_code(struct processes *processes, struct process *child, struct process *parent,
                         uint64_t time)
{
    child->program = parent->program;
    child->has_anonymous_code = parent->has_anonymous_code;
    if (parent->injected.version)
        child->injected = maps_fork(&processes->allocator, &parent->injected);
    if (child->has_anonymous_code)
        processes_jit_code(processes, child)->inherited =
            (struct inherited_code){processes_jit_code(processes, parent), child->maps, time};
}

void processes_fork(struct processes *processes, const struct record *record)
{
    const struct fork_record *fork = &record->fork;
    struct thread parent = *processes_thread(processes, fork->parent_pid, fork->parent_tid);
    if (record->pid != fork->parent_pid && record->pid == record->tid) {
        struct process *child = intern_process(processes, record->pid);
        *child = (struct process){
            .pid = record->pid,
            .name = parent.name,
            .wrapper_execs = parent.process->wrapper_execs,
            .maps = fork->made_up ? maps_empty(&processes->allocator)
                                  : maps_fork(&processes->allocator, &parent.process->maps),
        };
        if (!fork->made_up)
            inherit_code(processes, child, parent.process, record->time);
        list_process(processes, child, fork->parent_pid, false);
    }
    struct thread *thread = processes_thread(processes, record->pid, record->tid);
    thread->name = parent.name;
    thread->pid_namespace = 0;
}

/* A new namespace numbers its threads from 1, in the order in which they start. */
void processes_enter_namespace(struct processes *processes, const struct record *record)
{
    struct pid_namespace {
        uint64_t inode;
        int32_t threads;
        bool is_older; /* Than the recording, so its numbers cannot be worked out. */
    };
    const uint64_t initial_namespace = 0xeffffffc;
    struct thread *thread = processes_thread(processes, record->pid, record->tid);
    uint64_t inode = record->pid_namespace;
    if (inode == initial_namespace || inode == thread->pid_namespace)
        return;
    thread->pid_namespace = inode;
    struct pid_namespace *space =
        registry_intern(&processes->pid_namespaces, &inode, sizeof inode, sizeof *space);
    space->is_older |= !record->time || record->time == NO_TIME;
    space->threads += space->threads < INT32_MAX;
    if (record->tid != record->pid)
        return;
    thread->process->inner_pid = space->is_older ? NO_ID : space->threads;
    if (thread->process->jit)
        thread->process->jit->inner_pid = thread->process->inner_pid;
}

void processes_comm(struct processes *processes, const struct record *record)
{
    struct profile *profile = processes->collector->profile;
    struct thread *thread = processes_thread(processes, record->pid, record->tid);
    struct process *process = thread->process;
    struct process_entry *entry =
        process->entry ? &profile->processes.items[process->entry - 1] : NULL;
    thread->name = record->comm.name.size ? profile_text(profile, record->comm.name) : NULL;
    if (record->comm.by_exec) {
        /* The event can come twice, once for each recorded event; the second finds no maps. */
        if (process->maps.root)
            process->maps_before_exec = process->maps;
        process->maps = maps_empty(&processes->allocator);
        process->injected = (struct map_table){0};
        process->jit = NULL;
        process->has_anonymous_code = false;
        process->awaits_program = true;
        process->program = NULL;
        process->left_wrapper = process->wrapper_execs > 0;
        process->wrapper_execs -= process->left_wrapper;
    } else if (record->tid != process->pid) {
        return;
    }
    process->name = thread->name;
    if (entry && entry->name && entry->name != process->name)
        list_process(processes, process, entry->parent, record->comm.by_exec);
    else if (entry)
        entry->name = process->name;
}

struct jit_code *processes_jit_code(struct processes *processes, struct process *process)
{
    if (!process->jit) {
        process->jit = arena_zeroed(&processes->allocator.arena, sizeof *process->jit);
        process->jit->pid = process->pid;
        process->jit->inner_pid = process->inner_pid;
        ARRAY_PUSH(processes->jit_codes, process->jit);
        process->jit->number = (uint32_t)processes->jit_codes.count;
    }
    return process->jit;
}

static void note_file(struct processes *processes, struct process *process,
                      const struct mapping *mapping)
{
    struct span path = span_of(mapping->binary->path);
    if (process->awaits_program)
        process->program = mapping->binary;
    process->awaits_program = false;
    if (jit_is_dump_path(path)) {
        processes_jit_code(processes, process)->dump_path = path.at;
    } else if (path_is_injected_code(path)) {
        if (!process->injected.version)
            process->injected = maps_empty(&processes->allocator);
        maps_add(&processes->allocator, &process->injected, mapping);
    }
}

/* Returns a mapping that it covers, or NULL. */
static const struct mapping *map_in_process(struct processes *processes, struct process *process,
                                            struct mapping mapping)
{
    moved_code_recognize(&process->maps, process->program, &mapping);
    const struct mapping *replaced = maps_add(&processes->allocator, &process->maps, &mapping);
    process->has_anonymous_code |= mapping.binary->kind == BINARY_ANONYMOUS && mapping.executable;
    if (mapping.binary->kind != BINARY_FILE)
        return replaced;
    note_file(processes, process, &mapping);
    while (moved_code_below(&process->maps, &mapping))
        maps_add(&processes->allocator, &process->maps, &mapping);
    return replaced;
}

static struct map_table *table_for(struct processes *processes, const struct record *record,
                                   const struct binary *binary)
{
    if (binary->kind == BINARY_KERNEL)
        return &processes->kernel_image;
    if (binary->kind == BINARY_KERNEL_MODULE || binary->kind == BINARY_KERNEL_CODE)
        return &processes->kernel_modules;
    return &processes_thread(processes, record->pid, record->tid)->process->maps;
}

static void list_mapping(struct processes *processes, const struct record *record,
                         const struct mapping *mapping, const struct mapping *replaced)
{
    struct profile *profile = processes->collector->profile;
    ARRAY_PUSH(profile->mappings, (struct mapping_entry){
                                      .pid = record->pid,
                                      .time = record->time,
                                      .start = mapping->start,
                                      .size = record->mmap.size,
                                      .offset = mapping->offset,
                                      .path = mapping->binary->path,
                                      .replaces = replaced ? replaced->binary->path : NULL,
                                      .kernel = mapping->kernel,
                                      .executable = record->mmap.executable,
                                  });
}

/* All code is in some mapping, so an address is in the nearest one below it. */
static uint64_t guess_end(const struct map_table *table, uint64_t start)
{
    const uint64_t most_code = (uint64_t)1 << 30;
    uint64_t next = maps_next_start(table, start);
    return next - start < most_code ? next : start + most_code;
}

void processes_map(struct processes *processes, const struct record *record, struct binary *binary)
{
    const struct mmap_record *mmap = &record->mmap;
    struct mapping mapping = {mmap->start,
                              0,
                              mmap->offset,
                              binary,
                              mmap->mode == MODE_KERNEL,
                              mmap->executable || mmap->jit};
    /* Old recorders give the kernel no length. */
    if (__builtin_add_overflow(mmap->start, mmap->size, &mapping.end) ||
        (!mmap->size && binary->kind == BINARY_KERNEL))
        mapping.end = UINT64_MAX;

    struct map_table *table = table_for(processes, record, binary);
    if (mmap->lacks_size && binary->kind != BINARY_KERNEL)
        mapping.end = guess_end(table, mapping.start);

    const struct mapping *replaced = NULL;
    if (mapping.start < mapping.end && (mapping.kernel || binary->kind == BINARY_KERNEL))
        replaced = maps_add(&processes->allocator, table, &mapping);
    else if (mapping.start < mapping.end)
        replaced = map_in_process(
            processes, processes_thread(processes, record->pid, record->tid)->process, mapping);
    if (mapping.kernel) /* It may hide part of the image, which is in another table. */
        maps_invalidate(&processes->allocator, &processes->kernel_modules);
    if (processes->collector->options->keep_inventory)
        list_mapping(processes, record, &mapping, replaced);
}

const struct mapping *processes_find_in_kernel(const struct processes *processes, uint64_t address)
{
    const struct mapping *module = maps_find(&processes->kernel_modules, address);
    return module ? module : maps_find(&processes->kernel_image, address);
}
