/* Records for what was there before sampling began, or what a sampler is not told: from /proc. */
#ifndef FLAMEFOLD_RECORD_SNAPSHOT_H
#define FLAMEFOLD_RECORD_SNAPSHOT_H

#include "src/record/holder.h"

/* The code mappings that a process had when it was last looked at, by address. */
struct code_ranges {
    struct code_range *items;
    size_t count, capacity;
};

/* Adds a RECORD_MMAP for each code mapping that is not in `known`, and brings that up to date. */
void snapshot_mappings(struct holder *holder, int32_t pid, int32_t tid, uint64_t time,
                       struct code_ranges *known);

bool code_ranges_hold(const struct code_ranges *ranges, uint64_t address);

/* The names of a process's threads and its mappings, at time 0. */
void snapshot_process(struct holder *holder, int32_t pid);

/* The mappings of the kernel and its modules, as far as their addresses are shown to us. */
void snapshot_kernel(struct backlog *backlog);

/* The facts of this machine, spelled as perf spells them. */
void snapshot_machine(struct collector *collector);

#endif
