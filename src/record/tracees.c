#include "src/record/tracees.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "src/record/clock.h"
#include "src/record/proc.h"
#include "src/record/registers.h"

/* A thread stays stopped while its mappings are read. That may take one part in this many of its
 * time, unless there is a sign of new code. */
enum { MAPPINGS_PART = 100 };

/* By chance, about one gap in fifty between a thread's samples holds more of its CPU time. */
enum { MOST_UNSAMPLED_PERIODS = 4 };

/* A thread gets a CPU once to stop, and once to go on. */
enum { TURNS_FOR_A_STOP = 2 };

static int open_own_file(const struct tracee *tracee, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", tracee->process->pid, tracee->tid, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool read_stat(const struct tracee *tracee, struct proc_stat *stat)
{
    char text[1024];
    ssize_t size = pread(tracee->stat, text, sizeof text, 0);
    return size > 0 && proc_parse_stat((struct span){text, (size_t)size}, stat);
}

static uint64_t status_number(const struct tracee *tracee, const char *key)
{
    char text[4096];
    ssize_t size = pread(tracee->status, text, sizeof text, 0);
    return proc_parse_status_number((struct span){text, size > 0 ? (size_t)size : 0}, key);
}

static struct schedule schedule_of(const struct tracee *tracee)
{
    char text[80];
    ssize_t size = pread(tracee->schedstat, text, sizeof text, 0);
    struct schedule schedule =
        proc_parse_schedule((struct span){text, size > 0 ? (size_t)size : 0});
    struct proc_stat stat;
    if (!schedule.cpu_ns && read_stat(tracee, &stat))
        schedule.cpu_ns = stat.cpu_ns;
    return schedule;
}

static struct record record_of(const struct tracee *tracee, enum record_type type)
{
    return (struct record){
        .type = type, .pid = tracee->process->pid, .tid = tracee->tid, .time = monotonic_ns()};
}

static void tell_name(struct tracees *tracees, struct tracee *tracee, const struct proc_stat *stat,
                      bool by_exec)
{
    if (!by_exec && strcmp(tracee->name, stat->name) == 0)
        return;
    memcpy(tracee->name, stat->name, sizeof tracee->name);
    struct record record = record_of(tracee, RECORD_COMM);
    record.comm = (struct comm_record){span_of(tracee->name), by_exec};
    backlog_add(tracees->holder->backlog, &record);
}

static void look_at_mappings(struct tracees *tracees, const struct tracee *tracee)
{
    struct traced_process *process = tracee->process;
    uint64_t start = monotonic_ns();
    snapshot_mappings(tracees->holder, process->pid, tracee->tid, start, &process->code);
    holder_seek_perf_maps(tracees->holder);
    process->next_look = start + (monotonic_ns() - start) * MAPPINGS_PART;
}

struct tracee *tracees_find(const struct tracees *tracees, int32_t tid)
{
    struct tracee *tracee = registry_find(&tracees->threads, &tid, sizeof tid);
    return tracee && tracee->is_live ? tracee : NULL;
}

static struct tracee *add(struct tracees *tracees, int32_t pid, int32_t tid)
{
    struct tracee *tracee = registry_intern(&tracees->threads, &tid, sizeof tid, sizeof *tracee);
    *tracee = (struct tracee){.tid = tid, .is_live = true, .cpu = NO_ID};
    tracee->process =
        registry_intern(&tracees->processes, &pid, sizeof pid, sizeof *tracee->process);
    tracee->stat = open_own_file(tracee, "stat");
    tracee->schedstat = open_own_file(tracee, "schedstat");
    tracee->status = open_own_file(tracee, "status");
    tracee->memory = open_own_file(tracee, "mem");
    ARRAY_PUSH(tracees->live, tracee);
    return tracee;
}

void tracees_add_old(struct tracees *tracees, int32_t pid, int32_t tid)
{
    struct tracee *tracee = add(tracees, pid, tid);
    tracee->sampled_cpu_ns = schedule_of(tracee).cpu_ns;
    tracee_is_running(tracees, tracee);
}

struct tracee *tracees_add_new(struct tracees *tracees, int32_t tid)
{
    int32_t pid = (int32_t)proc_status_number(tid, "Tgid:");
    struct tracee *tracee = add(tracees, pid ? pid : tid, tid);
    struct proc_stat stat;
    if (pid == tid && read_stat(tracee, &stat)) {
        struct record record = record_of(tracee, RECORD_FORK);
        record.fork = (struct fork_record){stat.parent, stat.parent, false};
        backlog_add(tracees->holder->backlog, &record);
        tracee->process->code.count = 0; /* An earlier process may have had this pid. */
    }
    return tracee;
}

static void close_files(struct tracee *tracee)
{
    close(tracee->stat);
    close(tracee->schedstat);
    close(tracee->status);
    close(tracee->memory);
    tracee->is_live = false;
}

void tracees_remove(struct tracees *tracees, int32_t tid)
{
    for (size_t i = 0; i < tracees->live.count; i++) {
        if (tracees->live.items[i]->tid == tid) {
            close_files(tracees->live.items[i]);
            tracees->live.items[i] = tracees->live.items[--tracees->live.count];
            return;
        }
    }
}

void tracees_free(struct tracees *tracees)
{
    for (size_t i = 0; i < tracees->live.count; i++)
        close_files(tracees->live.items[i]);
    for (size_t i = 0; i < tracees->processes.count; i++)
        free(((struct traced_process *)tracees->processes.items[i])->code.items);
    registry_free(&tracees->threads);
    registry_free(&tracees->processes);
    free(tracees->live.items);
    free(tracees->stack);
}

bool tracee_is_running(struct tracees *tracees, struct tracee *tracee)
{
    struct proc_stat stat;
    if (!read_stat(tracee, &stat))
        return false;
    tell_name(tracees, tracee, &stat, false);
    tracee->cpu = stat.cpu;
    return stat.state == 'R';
}

/* The copy ends where the stack does, if no other memory follows. */
static struct span copy_stack(struct tracees *tracees, const struct tracee *tracee, uint64_t sp)
{
    if (!tracees->stack)
        tracees->stack = alloc_resize(NULL, tracees->stack_bytes, 1);
    ssize_t size = pread(tracee->memory, tracees->stack, tracees->stack_bytes, (off_t)sp);
    return (struct span){tracees->stack, size > 0 ? (size_t)size : 0};
}

bool tracee_expect_stop(struct tracee *tracee, uint64_t woken)
{
    struct schedule before = tracee->at_tick;
    tracee->displaced_at = tracee->cpu == sched_getcpu() ? woken : 0;
    tracee->at_tick = schedule_of(tracee);
    tracee->has_slept = tracee->at_tick.turns > before.turns + TURNS_FOR_A_STOP;
    /* In `schedstat`, the time of a thread that is on a CPU lags. */
    return tracee->at_tick.turns || tracee->at_tick.cpu_ns > tracee->sampled_cpu_ns;
}

/* A thread that has just woken is "running" too. It would stop in the call that it slept in, and
 * that call would get its CPU time: three times its true share, in a server. So a stop counts only
 * if the thread kept its CPU until then, or has been waiting for it only since the tracer took it.
 * Another CPU can wake a thread at that very moment, so then a waiting call is not believed. */
static bool was_on_cpu(const struct tracees *tracees, const struct tracee *tracee,
                       struct schedule now, const struct registers *registers)
{
    if (now.turns == tracee->at_tick.turns)
        return true;
    if (registers->in_waiting_call && tracee->has_slept && !tracees->has_one_cpu)
        return false;
    return tracee->displaced_at && now.turns == tracee->at_tick.turns + 1 &&
           now.queued_ns - tracee->at_tick.queued_ns <= monotonic_ns() - tracee->displaced_at;
}

/* If a thread is never caught on its CPU, the place where it was preempted is the next best. Else
 * all that time would go to one later stack, or to none. */
static bool is_overdue(const struct tracees *tracees, const struct tracee *tracee,
                       struct schedule now, const struct registers *registers)
{
    return !registers->in_waiting_call &&
           now.cpu_ns - tracee->sampled_cpu_ns > MOST_UNSAMPLED_PERIODS * tracees->period_ns;
}

/* A library that has just been loaded may be among the callers, though the thread is not in it. */
static bool libraries_have_changed(const struct tracee *tracee)
{
    uint64_t before = tracee->process->library_kib;
    tracee->process->library_kib = status_number(tracee, "VmLib:");
    return tracee->process->library_kib != before;
}

static struct user_state copy_state(struct tracees *tracees, const struct tracee *tracee,
                                    const struct registers *registers)
{
    if (libraries_have_changed(tracee) || monotonic_ns() >= tracee->process->next_look ||
        !code_ranges_hold(&tracee->process->code, registers->pc))
        look_at_mappings(tracees, tracee);
    struct span values = {(const char *)registers->values, registers->count * sizeof(uint64_t)};
    return (struct user_state){.is_64_bit = true,
                               .register_mask = SAMPLED_REGISTERS,
                               .registers = cursor_over(values, false),
                               .has_stack = true,
                               .stack = copy_stack(tracees, tracee, registers->sp)};
}

bool tracee_sample(struct tracees *tracees, struct tracee *tracee, struct record *sample)
{
    struct schedule now = schedule_of(tracee);
    struct registers *registers = &tracees->registers;
    *registers = (struct registers){0};
    bool is_64_bit = registers_read(tracee->tid, registers);
    if ((!is_64_bit && errno == ESRCH) || now.cpu_ns <= tracee->sampled_cpu_ns ||
        !(was_on_cpu(tracees, tracee, now, registers) ||
          is_overdue(tracees, tracee, now, registers)))
        return false;
    struct user_state user =
        is_64_bit ? copy_state(tracees, tracee, registers) : (struct user_state){.has_stack = true};
    *sample = record_of(tracee, RECORD_SAMPLE);
    sample->sample = (struct sample_record){.event = tracees->event,
                                            .weight = now.cpu_ns - tracee->sampled_cpu_ns,
                                            .cpu = tracee->cpu,
                                            .mode = MODE_USER,
                                            .has_ip = is_64_bit,
                                            .ip = registers->pc,
                                            .user = user};
    tracee->sampled_cpu_ns = now.cpu_ns;
    return true;
}

void tracee_has_execed(struct tracees *tracees, struct tracee *tracee)
{
    struct proc_stat stat = {0};
    read_stat(tracee, &stat);
    tell_name(tracees, tracee, &stat, true);
    close(tracee->memory); /* It stands for the old address space. */
    tracee->memory = open_own_file(tracee, "mem");
    tracee->process->code.count = 0;
    tracee->sampled_cpu_ns = schedule_of(tracee).cpu_ns; /* The rest was the old program's. */
}

/* A call that starts again waits for its whole time anew, so a stream of ignored signals would keep
 * it from ever timing out. It is the same call if the thread has since blocked only to wait in it
 * and to stop. */
void tracee_undo_interruption(struct tracee *tracee)
{
    uint64_t timeout_ms;
    if (!registers_show_interruption(tracee->tid, &timeout_ms))
        return;
    const uint64_t wait_and_stop = 2;
    uint64_t blocks = status_number(tracee, "voluntary_ctxt_switches:"), now = monotonic_ns();
    if (!tracee->wait_blocks || blocks > tracee->wait_blocks + wait_and_stop)
        tracee->wait_deadline = now + timeout_ms * NS_A_MS;
    bool has_timed_out = timeout_ms && now >= tracee->wait_deadline;
    tracee->wait_blocks = has_timed_out ? 0 : blocks;
    registers_undo_interruption(tracee->tid, has_timed_out);
}
