/* The recorded machine's processes, threads and address spaces, as of the last record applied.
 * Nothing is removed on exit: samples still follow it, and threads can outlive the main one. */
#ifndef FLAMEFOLD_SYMBOLIZE_PROCESSES_PROCESSES_H
#define FLAMEFOLD_SYMBOLIZE_PROCESSES_PROCESSES_H

#include "src/symbolize/jit/jit_code.h"
#include "src/symbolize/records.h"

struct process {
    int32_t pid; /* The key. */
    const char *name;
    struct map_table maps;
    /* An exec is recorded while the kernel is still at work on it, so for a moment samples have
     * callers in the program that is going away. Empty once the new one is seen to run. */
    struct map_table maps_before_exec;
    /* The mappings that `perf inject --jit` added, which the runtime's own later ones
     * would hide. */
    struct map_table injected;
    unsigned wrapper_execs; /* See RECORD_WRAPPER. 0 once it runs a program of the user's. */
    uint64_t wrapper_ns;    /* Of its samples until then. */
    bool left_wrapper;      /* Its `maps_before_exec` are the wrapper's. */
    struct jit_code *jit;   /* NULL until it is needed. */
    bool has_anonymous_code;
    bool awaits_program;          /* It has made an exec, and mapped no file since. */
    const struct binary *program; /* The file that it then mapped first, or NULL. */
    int32_t inner_pid;            /* As in struct jit_code. */
    size_t entry;                 /* 1 + its index in the profile's processes, or 0. */
};

struct thread {
    int32_t tid; /* The key. */
    const char *name;
    struct process *process;
    uint64_t pid_namespace; /* 0 if it is not known. */
};

enum { RECENT_THREADS = 64 };

struct processes {
    struct collector *collector;
    struct registry by_pid, threads, pid_namespaces;
    struct thread *recent_threads[RECENT_THREADS]; /* By tid, to save hashing for each sample. */
    struct map_allocator allocator;
    ARRAY(struct jit_code *) jit_codes;
    /* Modules lie inside the range of the kernel image, and may be recorded before it. */
    struct map_table kernel_image, kernel_modules;
};

void processes_init(struct processes *processes, struct collector *collector);
void processes_free(struct processes *processes);

/* Finds or adds a thread. It always has a process, if only one whose pid is NO_ID. */
struct thread *processes_thread(struct processes *processes, int32_t pid, int32_t tid);

/* NULL unless it is known, and in that process. This changes nothing. */
const struct thread *processes_find_thread(const struct processes *processes, int32_t pid,
                                           int32_t tid);

void processes_fork(struct processes *processes, const struct record *record);
void processes_comm(struct processes *processes, const struct record *record);
void processes_enter_namespace(struct processes *processes, const struct record *record);
void processes_map(struct processes *processes, const struct record *record, struct binary *binary);

/* What a runtime compiled in the program that the process runs now. */
struct jit_code *processes_jit_code(struct processes *processes, struct process *process);

const struct mapping *processes_find_in_kernel(const struct processes *processes, uint64_t address);

/* Changes whenever a kernel address that had a mapping gets another. */
static inline uint32_t processes_kernel_version(const struct processes *processes)
{
    return processes->kernel_modules.version;
}

#endif
