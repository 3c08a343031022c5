#include "src/record/holder.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "src/record/clock.h"
#include "src/record/proc.h"

struct file_entry {
    uint64_t path, inode; /* The key; the first is the index of an interned text. */
    bool is_held;
    int fd;
    struct stat status;
};

struct compiler {
    int32_t pid;
    int32_t own_pid; /* As it knows itself, which differs in a container. */
};

static struct file_entry *entry_for(struct holder *holder, struct span path, uint64_t inode)
{
    uint64_t key[] = {registry_index(registry_text(&holder->paths, path)), inode};
    return registry_intern(&holder->files, key, sizeof key, sizeof(struct file_entry));
}

/* Nothing but a regular file is opened, as a device could act on that. */
static bool open_as(struct file_entry *entry, const char *place)
{
    struct stat *status = &entry->status;
    if (stat(place, status) != 0 || !S_ISREG(status->st_mode) || status->st_ino != entry->inode)
        return false;
    entry->fd = open(place, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (entry->fd < 0)
        return false;
    if (fstat(entry->fd, status) == 0 && status->st_ino == entry->inode)
        return true;
    close(entry->fd);
    return false;
}

/* The first needs privileges, and the last alone still works when the process has ended. */
static bool open_mapped(struct file_entry *entry, const struct record *record)
{
    const struct mmap_record *mmap = &record->mmap;
    char places[4][PATH_MAX + 32];
    int length = (int)mmap->path.size;
    snprintf(places[0], sizeof *places, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, record->pid,
             mmap->start, mmap->start + mmap->size);
    snprintf(places[1], sizeof *places, "/proc/%d/root%.*s", record->tid, length, mmap->path.at);
    snprintf(places[2], sizeof *places, "/proc/%d/exe", record->tid);
    snprintf(places[3], sizeof *places, "%.*s", length, mmap->path.at);
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (open_as(entry, places[i]))
            return true;
    return false;
}

static void announce(struct holder *holder, const struct file_entry *entry, struct span path,
                     uint64_t time)
{
    backlog_add(holder->backlog, &(struct record){.type = RECORD_HELD_FILE,
                                                  .time = time,
                                                  .held = {path, entry->fd, entry->status}});
}

static bool was_written_since(const struct stat *status, uint64_t time)
{
    uint64_t age = monotonic_ns() - time;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t written = ns_of(status->st_mtim);
    return time && written <= ns_of(now) && ns_of(now) - written < age;
}

static void hold_mapped(struct holder *holder, const struct record *record)
{
    struct file_entry *entry = entry_for(holder, record->mmap.path, record->mmap.identity.inode);
    if (entry->is_held) {
        struct stat before = entry->status;
        if (fstat(entry->fd, &entry->status) != 0 || file_contents_agree(&before, &entry->status))
            return;
    } else if (open_mapped(entry, record)) {
        entry->is_held = true;
        ARRAY_PUSH(*holder->fds, entry->fd);
    } else {
        return;
    }
    /* We came too late to see what was mapped. With this size the file counts as changed. */
    if (was_written_since(&entry->status, record->time))
        entry->status.st_size = -1;
    announce(holder, entry, record->mmap.path, record->time);
}

static void add_compiler(struct holder *holder, int32_t pid)
{
    for (size_t i = 0; i < holder->compilers.count; i++)
        if (holder->compilers.items[i].pid == pid)
            return;
    int32_t own_pid = (int32_t)proc_status_number(pid, "NSpid:");
    ARRAY_PUSH(holder->compilers, (struct compiler){pid, own_pid ? own_pid : pid});
}

void holder_see_mapping(struct holder *holder, const struct record *record)
{
    struct span path = record->mmap.path;
    /* Some runtimes compile into shared memory, which has an inode but is no file. */
    if (!record->mmap.identity.inode || span_starts(path, "/memfd:") ||
        span_starts(path, "/dev/zero")) {
        if (!span_is(path, "[vdso]") && !span_is(path, "[vsyscall]"))
            add_compiler(holder, record->pid);
    } else {
        hold_mapped(holder, record);
    }
}

/* False if the process has gone. */
static bool seek_perf_map(struct holder *holder, struct compiler compiler)
{
    char place[64], path[32];
    struct stat status;
    snprintf(place, sizeof place, "/proc/%d/root/tmp/perf-%d.map", compiler.pid, compiler.own_pid);
    if (lstat(place, &status) != 0)
        return kill(compiler.pid, 0) == 0;
    snprintf(path, sizeof path, "/tmp/perf-%d.map", compiler.pid);
    struct file_entry *entry = entry_for(holder, span_of(path), status.st_ino);
    if (!entry->is_held && (entry->is_held = open_as(entry, place))) {
        ARRAY_PUSH(*holder->fds, entry->fd);
        announce(holder, entry, span_of(path), 0);
    }
    return true;
}

void holder_seek_perf_maps(struct holder *holder)
{
    size_t kept = 0;
    for (size_t i = 0; i < holder->compilers.count; i++)
        if (seek_perf_map(holder, holder->compilers.items[i]))
            holder->compilers.items[kept++] = holder->compilers.items[i];
    holder->compilers.count = kept;
}

void holder_free(struct holder *holder)
{
    registry_free(&holder->paths);
    registry_free(&holder->files);
    free(holder->compilers.items);
}
