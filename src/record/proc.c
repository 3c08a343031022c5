#include "src/record/proc.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "src/record/clock.h"

/* The numbers of the fields of `stat`, as in proc(5). */
enum { STATE = 3, PPID, UTIME = 14, STIME, CUTIME, CSTIME, PROCESSOR = 39, STAT_FIELDS };

static struct mapped_file read_path(const char *path)
{
    struct mapped_file file;
    struct error ignored;
    return mapped_file_open(&file, path, &ignored) ? file : (struct mapped_file){0};
}

struct mapped_file proc_read(int32_t id, const char *name)
{
    char path[96];
    snprintf(path, sizeof path, "/proc/%d/%s", id, name);
    return read_path(path);
}

/* The name stands in brackets, and may hold brackets and spaces itself. */
bool proc_parse_stat(struct span text, struct proc_stat *stat)
{
    struct span name, rest;
    if (!span_split_last(text, ") ", &name, &rest) || !rest.size)
        return false;
    span_split(&name, '(');
    *stat = (struct proc_stat){.state = rest.at[0]};
    snprintf(stat->name, sizeof stat->name, "%.*s", SPAN_QUOTED(name));
    uint64_t fields[STAT_FIELDS] = {0};
    for (size_t i = STATE; i < STAT_FIELDS; i++)
        span_to_decimal(span_word(&rest), &fields[i]);
    uint64_t tick_ns = NS_A_SECOND / (uint64_t)sysconf(_SC_CLK_TCK);
    stat->parent = (int32_t)fields[PPID];
    stat->cpu = (int32_t)fields[PROCESSOR];
    stat->cpu_ns = (fields[UTIME] + fields[STIME]) * tick_ns;
    stat->reaped_cpu_ns = (fields[CUTIME] + fields[CSTIME]) * tick_ns;
    return true;
}

bool proc_read_stat(int32_t id, struct proc_stat *stat)
{
    struct mapped_file file = proc_read(id, "stat");
    bool ok = proc_parse_stat(file.bytes, stat);
    mapped_file_close(&file);
    return ok;
}

struct schedule proc_parse_schedule(struct span text)
{
    struct schedule schedule = {0};
    span_to_decimal(span_word(&text), &schedule.cpu_ns);
    span_to_decimal(span_word(&text), &schedule.queued_ns);
    span_to_decimal(span_word(&text), &schedule.turns);
    return schedule;
}

uint64_t proc_parse_status_number(struct span lines, const char *key)
{
    uint64_t last = 0, number;
    while (lines.size) {
        struct span line = span_split(&lines, '\n');
        for (bool wanted = span_take(&line, key); wanted && line.size;)
            last = span_to_decimal(span_word(&line), &number) ? number : last;
    }
    return last;
}

uint64_t proc_status_number(int32_t id, const char *key)
{
    struct mapped_file file = proc_read(id, "status");
    uint64_t number = proc_parse_status_number(file.bytes, key);
    mapped_file_close(&file);
    return number;
}

uint64_t proc_kernel_setting(const char *name, uint64_t otherwise)
{
    char path[96];
    snprintf(path, sizeof path, "/proc/sys/kernel/%s", name);
    struct mapped_file file = read_path(path);
    uint64_t number;
    bool ok = span_to_decimal(span_trim(file.bytes), &number);
    mapped_file_close(&file);
    return ok ? number : otherwise;
}

/* "START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH" */
bool proc_parse_mapping(struct span line, struct mmap_record *mmap)
{
    struct span range = span_word(&line), permissions = span_word(&line);
    struct span offset = span_word(&line), device = span_word(&line);
    uint64_t end, major, minor;
    *mmap = (struct mmap_record){.mode = MODE_USER, .executable = span_has(permissions, "x")};
    if (!span_to_hex(span_split(&range, '-'), &mmap->start) || !span_to_hex(range, &end) ||
        !span_to_hex(offset, &mmap->offset) || !span_to_hex(span_split(&device, ':'), &major) ||
        !span_to_hex(device, &minor) || !span_to_decimal(span_word(&line), &mmap->identity.inode))
        return false;
    mmap->size = end - mmap->start;
    mmap->identity.device = makedev((unsigned)major, (unsigned)minor);
    mmap->path = span_trim(line).size ? span_trim(line) : span_of("//anon");
    return true;
}

static struct id_list list_ids(const char *path)
{
    struct id_list ids = {0};
    DIR *directory = opendir(path);
    uint64_t id;
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        if (span_to_decimal(span_of(entry->d_name), &id))
            ARRAY_PUSH(ids, (int32_t)id);
    if (directory)
        closedir(directory);
    return ids;
}

struct id_list proc_threads(int32_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    return list_ids(path);
}

/* Not every kernel lists a process's children, so all processes are asked for their parents. */
struct id_list proc_family(int32_t pid)
{
    struct id_list all = list_ids("/proc"), family = {0};
    int32_t *parents = alloc_zeroed(all.count, sizeof *parents);
    struct proc_stat stat;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] != getpid() && all.items[i] != pid && proc_read_stat(all.items[i], &stat))
            parents[i] = stat.parent;
    ARRAY_PUSH(family, pid);
    for (size_t member = 0; member < family.count; member++)
        for (size_t i = 0; i < all.count; i++)
            if (parents[i] == family.items[member])
                ARRAY_PUSH(family, all.items[i]);
    free(parents);
    free(all.items);
    return family;
}
