/* The threads that the recorder `ptrace` follows, and the records that it makes of them. The kernel
 * tells a tracer nothing of names, mappings or CPU time, so those come from /proc. */
#ifndef FLAMEFOLD_RECORD_TRACEES_H
#define FLAMEFOLD_RECORD_TRACEES_H

#include "src/record/proc.h"
#include "src/record/registers.h"
#include "src/record/snapshot.h"

struct traced_process {
    int32_t pid; /* The key. */
    struct code_ranges code;
    uint64_t next_look;   /* At its mappings. */
    uint64_t library_kib; /* The size of its libraries' code, at its last sample. */
};

struct tracee {
    int32_t tid; /* The key. */
    bool is_live;
    bool is_interrupted; /* It has been asked to stop for a sample. */
    struct traced_process *process;
    int stat, schedstat, status, memory; /* Its open files in /proc, or -1. */
    char name[16];
    int32_t cpu;
    struct schedule at_tick; /* When it was last asked to stop. */
    uint64_t displaced_at;   /* When the tracer took its CPU for that tick, or 0 if it did not. */
    bool has_slept;          /* Since the tick before, it has left its CPU other than for us. */
    uint64_t wait_deadline, wait_blocks; /* Of the last system call that was started again. */
    uint64_t sampled_cpu_ns;             /* How much of its CPU time is in samples. */
};

/* To begin, set the first four fields and leave the rest zero. */
struct tracees {
    struct holder *holder;
    struct event *event;
    size_t stack_bytes;
    bool has_one_cpu;
    uint64_t period_ns; /* The mean time between ticks, which the tracer keeps up to date. */
    struct registry threads, processes;
    ARRAY(struct tracee *) live;
    struct registers registers; /* Of the last sample, as is the stack. */
    char *stack;
};

/* NULL if it is not live. */
struct tracee *tracees_find(const struct tracees *tracees, int32_t tid);

/* A thread that was there before the recording; and one that was made during it. */
void tracees_add_old(struct tracees *tracees, int32_t pid, int32_t tid);
struct tracee *tracees_add_new(struct tracees *tracees, int32_t tid);

void tracees_remove(struct tracees *tracees, int32_t tid);
void tracees_free(struct tracees *tracees);

/* Whether it is on a CPU or waits for one. */
bool tracee_is_running(struct tracees *tracees, struct tracee *tracee);

/* Call it just before the thread is asked to stop. The tracer got its CPU no earlier than
 * `woken`. False if a sample would be known to weigh nothing. */
bool tracee_expect_stop(struct tracee *tracee, uint64_t woken);

/* These need it to be stopped. A sample weighs the CPU time that it has used since its last, and is
 * good until the next is taken. False if this stop gives none. */
bool tracee_sample(struct tracees *tracees, struct tracee *tracee, struct record *sample);
void tracee_has_execed(struct tracees *tracees, struct tracee *tracee);
void tracee_undo_interruption(struct tracee *tracee);

#endif
