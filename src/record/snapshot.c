#include "src/record/snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "src/record/proc.h"

struct code_range {
    uint64_t start, size, offset, inode;
};

void snapshot_mappings(struct holder *holder, int32_t pid, int32_t tid, uint64_t time,
                       struct code_ranges *known)
{
    /* The process's own file is empty once its main thread has exited. */
    struct mapped_file maps = proc_read(tid, "maps");
    struct code_ranges now = {0};
    struct record record = {.type = RECORD_MMAP, .pid = pid, .tid = tid, .time = time};
    const struct mmap_record *mmap = &record.mmap;
    size_t old = 0;
    for (struct span lines = maps.bytes; lines.size;) {
        if (!proc_parse_mapping(span_split(&lines, '\n'), &record.mmap) || !mmap->executable)
            continue;
        struct code_range range = {mmap->start, mmap->size, mmap->offset, mmap->identity.inode};
        ARRAY_PUSH(now, range);
        while (old < known->count && known->items[old].start < range.start)
            old++;
        if (old < known->count && memcmp(&known->items[old], &range, sizeof range) == 0)
            continue;
        holder_see_mapping(holder, &record);
        backlog_add(holder->backlog, &record);
    }
    mapped_file_close(&maps);
    free(known->items);
    *known = now;
}

bool code_ranges_hold(const struct code_ranges *ranges, uint64_t address)
{
    for (size_t i = 0; i < ranges->count; i++)
        if (address - ranges->items[i].start < ranges->items[i].size)
            return true;
    return false;
}

void snapshot_process(struct holder *holder, int32_t pid)
{
    struct id_list tids = proc_threads(pid);
    struct code_ranges known = {0};
    for (size_t i = 0; i < tids.count; i++) {
        struct mapped_file name = proc_read(tids.items[i], "comm");
        struct span text = name.bytes;
        if (span_take_suffix(&text, "\n"))
            backlog_add(holder->backlog, &(struct record){.type = RECORD_COMM,
                                                          .pid = pid,
                                                          .tid = tids.items[i],
                                                          .comm.name = text});
        mapped_file_close(&name);
        if (!known.count)
            snapshot_mappings(holder, pid, tids.items[i], 0, &known);
    }
    free(known.items);
    free(tids.items);
}

/* Calls `visit` with each line until it returns false. These files are slow to read to the end. */
static void read_lines(const char *path, bool (*visit)(void *, struct span), void *context)
{
    FILE *stream = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;
    ssize_t size;
    while (stream && (size = getline(&line, &capacity, stream)) > 0 &&
           visit(context, (struct span){line, (size_t)size}))
        continue;
    if (stream)
        fclose(stream);
    free(line);
}

static void add_kernel_mapping(struct backlog *backlog, struct mmap_record mmap)
{
    mmap.mode = MODE_KERNEL;
    mmap.executable = true;
    backlog_add(backlog, &(struct record){.type = RECORD_MMAP, .pid = -1, .mmap = mmap});
}

/* As in perf.data, the mapping is named after a symbol, whose address is also its offset. It
 * reaches to the end of memory. Hidden addresses read as 0; the frames then have no names. */
static bool visit_kernel_symbol(void *backlog, struct span line)
{
    uint64_t address;
    if (!span_to_hex(span_word(&line), &address))
        return false;
    span_word(&line);
    struct span name = span_word(&line);
    if (!span_is(name, "_text") && !span_is(name, "_stext"))
        return true;
    struct span path =
        span_of(span_is(name, "_text") ? "[kernel.kallsyms]_text" : "[kernel.kallsyms]_stext");
    add_kernel_mapping(backlog, (struct mmap_record){.start = address,
                                                     .size = UINT64_MAX - address,
                                                     .offset = address,
                                                     .path = path});
    return false;
}

/* "NAME SIZE USERS DEPENDENTS STATE ADDRESS" */
static bool visit_module(void *backlog, struct span line)
{
    struct span fields[6];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = span_word(&line);
    char name[96];
    snprintf(name, sizeof name, "[%.*s]", SPAN_QUOTED(fields[0]));
    struct mmap_record mmap = {.path = span_of(name)};
    if (span_to_decimal(fields[1], &mmap.size) && span_to_hex(fields[5], &mmap.start) && mmap.start)
        add_kernel_mapping(backlog, mmap);
    return true;
}

void snapshot_kernel(struct backlog *backlog)
{
    read_lines("/proc/kallsyms", visit_kernel_symbol, backlog);
    read_lines("/proc/modules", visit_module, backlog);
}

/* perf keeps one space of several. */
static bool visit_cpu_fact(void *collector, struct span line)
{
    if (!span_is(span_trim(span_split(&line, ':')), "model name"))
        return true;
    struct buffer name = {0};
    for (struct span word; (word = span_word(&line)).size;)
        buffer_printf(&name, "%.*s ", SPAN_QUOTED(word));
    collector_set_fact(collector, FACT_CPU, buffer_span(&name));
    buffer_free(&name);
    return false;
}

void snapshot_machine(struct collector *collector)
{
    struct utsname machine;
    if (uname(&machine) == 0) {
        collector_set_fact(collector, FACT_HOST, span_of(machine.nodename));
        collector_set_fact(collector, FACT_KERNEL, span_of(machine.release));
        collector_set_fact(collector, FACT_ARCHITECTURE, span_of(machine.machine));
    }
    read_lines("/proc/cpuinfo", visit_cpu_fact, collector);
}
