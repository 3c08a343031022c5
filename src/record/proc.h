/* What /proc says of live processes. Each may end at any moment, and then nothing is found. */
#ifndef FLAMEFOLD_RECORD_PROC_H
#define FLAMEFOLD_RECORD_PROC_H

#include "aggregate/base/mapped_file.h"
#include "src/symbolize/symbolizer.h"

/* From the file `stat` of a process or of a thread. */
struct proc_stat {
    char name[16];
    char state; /* 'R' if it runs or waits for a CPU, 'Z' if it has ended, and so on. */
    int32_t parent, cpu;
    uint64_t cpu_ns;        /* To the clock tick. */
    uint64_t reaped_cpu_ns; /* Of the children that it has waited for. */
};

/* From a thread's `schedstat`. The last two are 0 where the kernel does not keep them. */
struct schedule {
    uint64_t cpu_ns;
    uint64_t queued_ns, turns; /* Its waiting for a CPU, and how often it has got one. */
};

/* Reads /proc/ID/NAME. The result is empty if there is no such file. The caller closes it. */
struct mapped_file proc_read(int32_t id, const char *name);

bool proc_parse_stat(struct span text, struct proc_stat *stat);
bool proc_read_stat(int32_t id, struct proc_stat *stat);

/* What the text lacks is 0. */
struct schedule proc_parse_schedule(struct span text);

/* The last number on the line of /proc/ID/status that starts with `key`, or 0. */
uint64_t proc_parse_status_number(struct span lines, const char *key);
uint64_t proc_status_number(int32_t id, const char *key);

/* The number in /proc/sys/kernel/NAME, or `otherwise`. */
uint64_t proc_kernel_setting(const char *name, uint64_t otherwise);

/* One line of the file `maps`. The path is a part of `line`. */
bool proc_parse_mapping(struct span line, struct mmap_record *mmap);

/* The caller frees the items of each. */
struct id_list proc_threads(int32_t pid);

/* `pid`, then its descendants, with each parent before its children. If this process is one of
 * them, it is left out with all of its own. */
struct id_list proc_family(int32_t pid);

#endif
