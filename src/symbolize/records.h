/* The records that every address-holding format is turned into. This is a part of symbolizer.h, and
 * readers include that. Spans and arrays in a record are borrowed for the length of the call that
 * receives it. */
#ifndef FLAMEFOLD_SYMBOLIZE_RECORDS_H
#define FLAMEFOLD_SYMBOLIZE_RECORDS_H

#include <sys/stat.h>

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
    size_t stack_room;       /* How many bytes of it there was room for, if that is known. */
};

struct sample_record {
    struct event *event;
    uint64_t weight;
    int32_t cpu;
    enum cpu_mode mode;
    bool has_ip;
    bool may_swap_ids; /* The record's pid may be its tid, and the other way round. */
    uint64_t ip;
    struct chain chain;
    struct user_state user;
    uint32_t depth_limit;    /* A chain with this many addresses was cut; 0 if there is no limit. */
    const char *thread_name; /* Interned; set where the sample itself names its thread. */
    struct trace_fields trace;
    const struct unwound_stack *unwound; /* From scout_unwind(), or NULL. */

    /* Only of a counted sample. */
    const char *process_name;
    bool truncated, unselected;
    uint64_t cookie; /* If not 0, its user frames are deferred, and it is not yet counted. */

    /* The recorder's own frame for each address, used where our look-up finds no name. */
    const location_id *given_frames;
    size_t given_count;
};

/* The user frames of the samples that carry `cookie`. */
struct deferred_record {
    uint64_t cookie;
    struct chain chain;
    uint32_t depth_limit;

    /* In place of the chain, where the input has names. */
    struct frame_span given_frames;
    bool truncated;
};

/* Which file the kernel had open. All zeros where the recording does not say. */
struct file_identity {
    uint64_t device, inode, generation;
};

/* How an address in a mapping leads to one in its file. */
enum mapping_placement {
    PLACED_BY_OFFSET,
    PLACED_AT_CODE,   /* There is no offset, so it is taken to start where the file's code does. */
    PLACED_AS_LINKED, /* The addresses are the file's own. */
};

struct mmap_record {
    uint64_t start, size, offset;
    struct span path;
    struct build_id build_id;
    struct file_identity identity;
    enum cpu_mode mode;
    bool executable;
    /* One function made at run time: by Android's JIT, or in kernel mode by the kernel. */
    bool jit;
    bool lacks_size; /* perf's CTF converter leaves out that and the offset. */
    enum mapping_placement placement;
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

/* What kind of recording this is. Each must be told before the first sample or switch. */
enum recording_trait {
    RECORDING_BY_SIMPLEPERF = 1 << 0,
    RECORDING_WITHOUT_MAPPINGS = 1 << 1,   /* So addresses are shown as they are. */
    RECORDING_ON_MONOTONIC_CLOCK = 1 << 2, /* As a jitdump is. */
    RECORDING_OF_SOME_THREADS = 1 << 3,    /* And not of whole CPUs. */
    RECORDING_WOKEN_BY_SAMPLES = 1 << 4, /* In simpleperf, a thread's next sample ends its wait. */
    RECORDING_IN_CONTAINER = 1 << 5, /* Its records and sched_switch number threads differently. */
    RECORDING_WITH_NAMED_SWITCHES = 1 << 6, /* It has no RECORD_COMM; a switch names its thread. */
    RECORDING_LIVE = 1 << 7, /* It is being made on this machine, while it is read. */
};

/* A file that a recorder opened while the process lived, and keeps open until the symbolizer has
 * finished. By then its path may be gone, or be another file's. */
struct held_file_record {
    struct span path; /* As the process knows it. For a perf map, with the pid that we know. */
    int fd;
    struct stat status; /* When it was opened. */
};

/* It counts for the binaries in which no sample has landed yet. */
struct build_id_record {
    struct span path;
    enum cpu_mode mode;
    struct build_id id;
};

/* simpleperf's numbers for the kinds of file whose symbols it stores. */
enum embedded_type {
    EMBEDDED_KERNEL,
    EMBEDDED_KERNEL_MODULE,
    EMBEDDED_ELF,
    EMBEDDED_DEX,
    EMBEDDED_SYMBOL_MAP,
    EMBEDDED_UNKNOWN,
};

#define NO_OFFSET UINT64_MAX

struct embedded_symbol {
    uint64_t address, size;
    struct span name;
};

/* The symbols that a recording holds for one path. They replace any earlier ones for it. */
struct symbols_record {
    struct span path;
    enum embedded_type type;
    uint64_t first_address, first_offset; /* Of the first code segment; may be NO_OFFSET. */
    ARRAY(struct embedded_symbol) symbols;
};

enum record_type {
    /* These describe the whole recording, and their times mean nothing. */
    RECORD_TRAITS,
    RECORD_BUILD_ID,
    RECORD_SYMBOLS,
    RECORD_KALLSYMS,
    /* Announces a RECORD_MMAP. perf reads build ids only as it ends, so of the files that had one
     * path in turn, the id is the last one's. */
    RECORD_FUTURE_MMAP,
    RECORD_HELD_FILE, /* Its time is that of the first mapping that it is for. */
    /* The process is ours until it has made this many execs, and so are its forks until they have.
     * Their start-up and their waits are left out. */
    RECORD_WRAPPER,

    /* These come in time order. */
    RECORD_SAMPLE,
    /* A sample whose frames are all given, and that the reader has added to the profile itself. It
     * is still of use if it is a scheduler or page event. */
    RECORD_COUNTED_SAMPLE,
    RECORD_SWITCH,
    RECORD_EXIT,
    RECORD_DEFERRED,
    RECORD_MMAP,
    RECORD_COMM,
    RECORD_FORK,
    RECORD_PID_NAMESPACE,
    RECORD_KSYMBOL,
    RECORD_LOST,
};

struct record {
    enum record_type type;
    int32_t pid, tid; /* Or NO_ID. */
    uint64_t time;    /* Or NO_TIME. */
    union {
        unsigned traits; /* They add to those told before. */
        struct build_id_record build_id;
        struct symbols_record embedded;
        struct held_file_record held;
        unsigned wrapper_execs;
        struct span kallsyms; /* The text of the recorded kernel's /proc/kallsyms. */
        struct sample_record sample;
        struct switch_record switched;
        struct deferred_record deferred;
        struct mmap_record mmap;
        struct comm_record comm;
        struct fork_record fork;
        uint64_t pid_namespace; /* The inode of the one that the thread is in. */
        struct ksymbol_record ksymbol;
        struct lost_record lost;
    };
};

#endif
