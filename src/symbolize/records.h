/* The few records that every address-holding format is turned into. Spans and arrays in a record
 * are borrowed for the length of the call that receives it. */
#ifndef FLAMEFOLD_SYMBOLIZE_RECORDS_H
#define FLAMEFOLD_SYMBOLIZE_RECORDS_H

#include "aggregate/base/cursor.h"
#include "aggregate/collect/scheduler.h"
#include "aggregate/model/build_id.h"

/* Whose address space an address is in. */
enum cpu_mode { MODE_UNKNOWN, MODE_KERNEL, MODE_USER, MODE_FOREIGN /* Guest or hypervisor. */ };

/* Entries of a call chain that set the mode of what follows, and are no addresses. */
#define CHAIN_FIRST_MARKER ((uint64_t)-4095)
#define CHAIN_KERNEL ((uint64_t)-128)
#define CHAIN_USER ((uint64_t)-512)
#define CHAIN_DEFERRED ((uint64_t)-640) /* A cookie follows; the user frames come later. */

struct chain {
    const uint64_t *entries; /* Leaf first. */
    size_t count;
};

/* Where the thread was in user space. All zeros if that was not recorded. */
struct user_state {
    bool is_64_bit;
    uint64_t register_mask;  /* By perf's numbers. */
    struct cursor registers; /* Eight bytes for each bit of the mask. */
    bool has_stack;          /* A copy was asked for, though it may have come out empty. */
    struct span stack;       /* From the stack pointer up. */
};

struct sample_record {
    struct event *event;
    uint64_t weight;
    int32_t cpu;
    enum cpu_mode mode;
    bool has_ip;
    uint64_t ip;
    struct chain chain;
    struct user_state user;
    uint32_t depth_limit;    /* A chain with this many addresses was cut; 0 if there is no limit. */
    const char *thread_name; /* Interned; set where the sample itself names its thread. */
    const char *process_name; /* Only of a counted sample. */
    struct trace_fields trace;

    /* The recorder's own frame for each address, used where our look-up finds no name. */
    const location_id *given_frames;
    size_t given_count;
};

/* The user frames of the samples that carry `cookie`. */
struct deferred_record {
    uint64_t cookie;
    struct chain chain;
    uint32_t depth_limit;
};

/* Which file the kernel had open. All zeros where the recording does not say. */
struct file_identity {
    uint64_t device, inode, generation;
};

struct mmap_record {
    uint64_t start, size, offset;
    struct span path;
    struct build_id build_id;
    struct file_identity identity;
    enum cpu_mode mode;
    bool executable;
    bool
        jit; /* One function made at run time: by Android's JIT, or in kernel mode by the kernel. */
};

struct comm_record {
    struct span name;
    bool by_exec;
};

struct fork_record {
    int32_t parent_pid, parent_tid;
    bool made_up; /* By the recorder, for a task that was already running. */
};

/* Code that the kernel made at run time, such as a BPF program. */
struct ksymbol_record {
    uint64_t start, size;
    struct span name;
    bool removed;
};

struct lost_record {
    uint64_t count;
    bool samples_only; /* Else records of any type. */
};

enum record_type {
    RECORD_SAMPLE,
    RECORD_COUNTED_SAMPLE, /* Its frames are all given, and only the scheduler has yet to hear of
                              it. */
    RECORD_SWITCH,
    RECORD_EXIT,
    RECORD_DEFERRED,
    RECORD_MMAP,
    RECORD_COMM,
    RECORD_FORK,
    RECORD_KSYMBOL,
    RECORD_LOST,
};

struct record {
    enum record_type type;
    int32_t pid, tid; /* Or NO_ID. */
    uint64_t time;    /* Or NO_TIME. */
    union {
        struct sample_record sample;
        struct switch_record switched;
        struct deferred_record deferred;
        struct mmap_record mmap;
        struct comm_record comm;
        struct fork_record fork;
        struct ksymbol_record ksymbol;
        struct lost_record lost;
    };
};

#endif
