#include "src/record/attachment.h"

#include <stdlib.h>
#include <unistd.h>

#include "src/record/clock.h"
#include "src/record/proc.h"

/* A process whose main thread has exited shows as a zombie, though its other threads may run on. */
static bool is_running(int32_t pid)
{
    struct proc_stat stat;
    return proc_read_stat(pid, &stat) &&
           (stat.state != 'Z' || proc_status_number(pid, "Threads:") > 1);
}

bool attachment_open(struct attachment *attachment, int32_t pid, struct error *err)
{
    *attachment = (struct attachment){0};
    if (pid == getpid() || !is_running(pid))
        return fail(err, "there is no such process");
    int32_t process = (int32_t)proc_status_number(pid, "Tgid:");
    if (process != pid)
        return fail(err, "that is a thread of the process %d", process);
    attachment->pids = proc_family(pid);
    struct mapped_file words = proc_read(pid, "cmdline");
    for (struct span rest = words.bytes; rest.size;) {
        buffer_add_span(&attachment->command, span_split(&rest, '\0'));
        buffer_add_char(&attachment->command, ' ');
    }
    mapped_file_close(&words);
    return true;
}

void attachment_close(struct attachment *attachment)
{
    free(attachment->pids.items);
    buffer_free(&attachment->command);
}

/* Since they started. A child that has ended counts for the parent that waited for it. */
static uint64_t cpu_ns_of(const struct id_list *pids)
{
    uint64_t ns = 0;
    struct proc_stat stat;
    for (size_t i = 0; i < pids->count; i++)
        if (proc_read_stat(pids->items[i], &stat))
            ns += stat.cpu_ns + stat.reaped_cpu_ns;
    return ns;
}

void attachment_start(struct attachment *attachment)
{
    attachment->cpu_ns_before = cpu_ns_of(&attachment->pids);
    attachment->started = monotonic_ns();
    attachment->measures.runs = 1;
}

bool attachment_update(struct attachment *attachment, bool thoroughly)
{
    struct measures *measures = &attachment->measures;
    int32_t pid = attachment->pids.items[0];
    measures->wall_ns = monotonic_ns() - attachment->started;
    struct id_list pids = thoroughly ? proc_family(pid) : attachment->pids;
    uint64_t cpu_ns = cpu_ns_of(&pids);
    if (cpu_ns > attachment->cpu_ns_before + measures->cpu_ns)
        measures->cpu_ns = cpu_ns - attachment->cpu_ns_before;
    /* The kernel's own peak is that of the process's whole life. */
    for (size_t i = 0; i < pids.count; i++) {
        uint64_t bytes = proc_status_number(pids.items[i], "VmRSS:") * 1024;
        if (bytes > measures->peak_rss_bytes)
            measures->peak_rss_bytes = bytes;
    }
    if (thoroughly)
        free(pids.items);
    return is_running(pid);
}
