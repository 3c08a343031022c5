/* The recorder `ptrace`. On a timer it stops each running thread, takes a sample and lets it go on.
 *
 * One thread of ours is the tracer. When that ends, however it does, the kernel lets all its
 * tracees go on. They are only ever stopped by PTRACE_INTERRUPT, which leaves no signal behind. */
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aggregate/base/task.h"
#include "src/record/clock.h"
#include "src/record/proc.h"
#include "src/record/recorder.h"
#include "src/record/registers.h"
#include "src/record/tracees.h"

/* Finding the running threads may take one part in this many of our time. With hundreds of threads
 * the rate is then lower, and the samples weigh more. */
enum { SEARCH_PART = 10 };

/* A thread in a long uninterruptible wait cannot stop, and is not waited for beyond this. */
static const uint64_t LAST_STOPS_NS = 100 * NS_A_MS;

struct tracer {
    struct recording *recording;
    struct backlog backlog;
    struct holder holder;
    struct tracees tracees;
    struct task_thread thread;
    pid_t tid;
    timer_t timer;
    unsigned short random_state[3];
    sem_t started;
    int problem; /* The errno with which starting failed. */
    atomic_bool should_stop;
};

static bool accepts(const struct sampling *sampling, struct error *err)
{
    return (SAMPLED_REGISTERS || fail(err, "it works only on x86-64 and arm64")) &&
           sampling_require_clock(sampling, err);
}

static bool seize(int32_t tid)
{
    const long options =
        PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC;
    return ptrace(PTRACE_SEIZE, tid, 0L, options) == 0;
}

/* A thread that is not yet ours may start another, so the list is read until nothing is new. */
static void seize_threads(struct tracer *tracer, int32_t pid)
{
    for (bool found = true; found;) {
        struct id_list tids = proc_threads(pid);
        found = false;
        for (size_t i = 0; i < tids.count; i++) {
            if (tracees_find(&tracer->tracees, tids.items[i]) || !seize(tids.items[i]))
                continue;
            tracees_add_old(&tracer->tracees, pid, tids.items[i]);
            found = true;
        }
        free(tids.items);
    }
}

static void do_nothing(int number)
{
    (void)number;
}

/* The timer's signal goes to this thread alone, where it interrupts waitpid(). */
static bool make_timer(struct tracer *tracer)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN};
    event._sigev_un._tid = tracer->tid;
    sigset_t tick;
    sigemptyset(&tick);
    sigaddset(&tick, SIGRTMIN);
    pthread_sigmask(SIG_UNBLOCK, &tick, NULL);
    return sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = do_nothing}, NULL) == 0 &&
           timer_create(CLOCK_MONOTONIC, &event, &tracer->timer) == 0;
}

/* Returns an errno, or 0. */
static int begin(struct tracer *tracer)
{
    struct recording *recording = tracer->recording;
    const struct id_list *pids = recording->pids;
    if (!make_timer(tracer))
        return errno;
    if (!seize(pids->items[0])) {
        int problem = errno;
        timer_delete(tracer->timer);
        return problem;
    }
    tracer->holder = (struct holder){.backlog = &tracer->backlog, .fds = &recording->held_fds};
    tracer->tracees =
        (struct tracees){.holder = &tracer->holder,
                         .event = sampling_clock(recording->sampling, recording->reading->profile),
                         .stack_bytes = recording->stack_bytes,
                         .has_one_cpu = usable_cpus() == 1};
    backlog_start(&tracer->backlog, recording->reading);
    tracees_add_old(&tracer->tracees, pids->items[0], pids->items[0]);
    for (size_t i = 0; i < pids->count; i++)
        seize_threads(tracer, pids->items[i]);
    return 0;
}

static bool is_job_control(int number)
{
    return number == SIGSTOP || number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

/* A new thread is added when its parent tells of it or when it first stops, whichever is sooner.
 * Either way the parent is then still there, and has not run since. */
static void handle_event(struct tracer *tracer, struct tracee *tracee, int event)
{
    unsigned long other = 0;
    if (ptrace(PTRACE_GETEVENTMSG, tracee->tid, 0L, &other) != 0)
        return;
    if (event == PTRACE_EVENT_EXEC) {
        if ((int32_t)other != tracee->tid) /* That thread has taken over the main one's id. */
            tracees_remove(&tracer->tracees, (int32_t)other);
        tracee_has_execed(&tracer->tracees, tracee);
    } else if (!tracees_find(&tracer->tracees, (int32_t)other) && kill((pid_t)other, 0) == 0) {
        tracees_add_new(&tracer->tracees, (int32_t)other);
    }
}

static void resume(struct tracer *tracer, struct tracee *tracee, int event, int number)
{
    if (event == PTRACE_EVENT_STOP && is_job_control(number)) {
        ptrace(PTRACE_LISTEN, tracee->tid, 0L, 0L); /* It stays stopped until SIGCONT. */
        return;
    }
    /* A traced thread is woken even by a signal that it ignores. */
    if (event == PTRACE_EVENT_STOP || !event)
        tracee_undo_interruption(tracee);
    else
        handle_event(tracer, tracee, event);
    ptrace(PTRACE_CONT, tracee->tid, 0L, event ? 0L : (long)number);
}

static void handle_stop(struct tracer *tracer, int32_t tid, int status)
{
    struct tracee *tracee = tracees_find(&tracer->tracees, tid);
    tracee = tracee ? tracee : tracees_add_new(&tracer->tracees, tid);
    int event = status >> 16;
    /* Any stop answers our request for one. */
    struct record sample;
    bool has_sample = tracee->is_interrupted && event != PTRACE_EVENT_EXEC &&
                      tracee_sample(&tracer->tracees, tracee, &sample);
    tracee->is_interrupted = false;
    resume(tracer, tracee, event, WSTOPSIG(status));
    if (has_sample)
        backlog_add(&tracer->backlog, &sample);
}

/* Returns after one stop or exit, or at the timer's next tick. */
static void wait_once(struct tracer *tracer)
{
    int status;
    pid_t tid = waitpid(-1, &status, __WALL | __WNOTHREAD);
    if (tid < 0 && errno == ECHILD)
        pause();
    else if (tid > 0 && WIFSTOPPED(status))
        handle_stop(tracer, tid, status);
    else if (tid > 0)
        tracees_remove(&tracer->tracees, tid);
}

/* All are looked at before any is stopped, so that none has to wait for the search. */
static void interrupt_running(struct tracees *tracees, uint64_t woken, struct id_list *running)
{
    running->count = 0;
    for (size_t i = 0; i < tracees->live.count; i++) {
        struct tracee *tracee = tracees->live.items[i];
        if (!tracee->is_interrupted && tracee_is_running(tracees, tracee))
            ARRAY_PUSH(*running, tracee->tid);
    }
    for (size_t i = 0; i < running->count; i++) {
        struct tracee *tracee = tracees_find(tracees, running->items[i]);
        tracee->is_interrupted =
            tracee_expect_stop(tracee, woken) && ptrace(PTRACE_INTERRUPT, tracee->tid, 0L, 0L) == 0;
    }
}

/* The gaps vary, from half of the period to one and a half. On a busy machine a stop also shifts
 * the thread's turns on the CPU, so a steady timer could find it off the CPU at every tick. */
static uint64_t next_gap(struct tracer *tracer)
{
    return (uint64_t)((double)tracer->tracees.period_ns * (0.5 + erand48(tracer->random_state)));
}

/* Returns when the next is due. `before_wait` is our CPU time before we last waited. What we have
 * used since tells how long waking takes on this machine. It is doubled, as the timer's interrupt
 * may not be counted in it. */
static uint64_t take_tick(struct tracer *tracer, uint64_t before_wait, struct id_list *running)
{
    uint64_t period = NS_A_SECOND / tracer->recording->sampling->frequency;
    uint64_t start = monotonic_ns(), used = thread_cpu_ns();
    interrupt_running(&tracer->tracees, start - 2 * (used - before_wait), running);
    /* Either can overstate it: we may be preempted, and gVisor counts CPU time in ticks. */
    uint64_t by_cpu = thread_cpu_ns() - used, by_clock = monotonic_ns() - start;
    uint64_t least_gap = (by_cpu < by_clock ? by_cpu : by_clock) * SEARCH_PART;
    tracer->tracees.period_ns = period > least_gap ? period : least_gap;
    uint64_t due = start + next_gap(tracer);
    /* It repeats, since a tick that comes while we are not waiting wakes nothing. */
    struct itimerspec ticks = {timespec_of(NS_A_MS), timespec_of(due)};
    timer_settime(tracer->timer, TIMER_ABSTIME, &ticks, NULL);
    return due;
}

static void sample_until_stopped(struct tracer *tracer)
{
    struct id_list running = {0};
    for (uint64_t due = 0, before_wait = thread_cpu_ns(); !tracer->should_stop; wait_once(tracer)) {
        if (monotonic_ns() >= due)
            due = take_tick(tracer, before_wait, &running);
        before_wait = thread_cpu_ns();
    }
    free(running.items);
}

static bool awaits_stop(const struct tracees *tracees)
{
    for (size_t i = 0; i < tracees->live.count; i++)
        if (tracees->live.items[i]->is_interrupted)
            return true;
    return false;
}

/* A tracer that had to wait for a thread on its CPU to block would find that thread only where it
 * blocks. From Linux 6.12 on, any thread that asks for a short time slice gets the CPU at once. */
static void ask_for_short_slices(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime_ns, deadline_ns, period_ns;
    } attr = {sizeof attr, SCHED_OTHER, .nice = getpriority(PRIO_PROCESS, 0), .runtime_ns = 100000};
    syscall(SYS_sched_setattr, 0, &attr, 0);
}

static void *trace(void *context)
{
    struct tracer *tracer = context;
    tracer->tid = gettid();
    int problem = tracer->problem = begin(tracer);
    sem_post(&tracer->started);
    if (problem)
        return NULL;
    ask_for_short_slices();
    sample_until_stopped(tracer);
    /* A request that is still under way could leave a system call interrupted. */
    timer_settime(tracer->timer, 0,
                  &(struct itimerspec){timespec_of(NS_A_MS), timespec_of(NS_A_MS)}, NULL);
    for (uint64_t end = monotonic_ns() + LAST_STOPS_NS;
         awaits_stop(&tracer->tracees) && monotonic_ns() < end;)
        wait_once(tracer);
    holder_seek_perf_maps(&tracer->holder);
    timer_delete(tracer->timer);
    return NULL;
}

/* A thread can be joined a moment before the kernel has let its tracees go. */
static void join(struct tracer *tracer)
{
    task_wait(&tracer->thread);
    while (tracer->tid && tgkill(getpid(), tracer->tid, 0) == 0)
        sched_yield();
    sem_destroy(&tracer->started);
}

static bool start(struct recording *recording, struct error *err)
{
    if (!sampling_stack_bytes(recording->sampling, 0, &recording->stack_bytes, err))
        return false;
    /* Frame pointers too can be followed only in a copy of the stack. */
    recording->stack_bytes = recording->stack_bytes ? recording->stack_bytes : MOST_STACK_BYTES;
    struct tracer *tracer = alloc_zeroed(1, sizeof *tracer);
    tracer->recording = recording;
    sem_init(&tracer->started, 0, 0);
    if (task_try(&tracer->thread, true, trace, tracer))
        TEMP_FAILURE_RETRY(sem_wait(&tracer->started));
    int problem = tracer->thread.running ? tracer->problem : EAGAIN;
    if (!problem) {
        recording->state = tracer;
        return true;
    }
    join(tracer);
    free(tracer);
    return fail(err, "ptrace is refused: %s", strerror(problem));
}

static bool finish(struct recording *recording, const struct measures *measures, struct error *err)
{
    (void)measures;
    struct tracer *tracer = recording->state;
    tracer->should_stop = true;
    pthread_kill(tracer->thread.thread, SIGRTMIN);
    join(tracer);
    bool ok = backlog_finish(&tracer->backlog, err);
    recording->reading->collector->input.blind_spots |= BLIND_TO_KERNEL_FRAMES;
    tracees_free(&tracer->tracees);
    holder_free(&tracer->holder);
    free(tracer);
    return ok;
}

const struct recorder PTRACE_RECORDER = {
    .name = "ptrace",
    .usual_frequency = 199, /* In a virtual machine, a stop can cost the thread 0.4 ms. */
    .most_frequency = 997,
    .always_copies_stacks = true,
    .accepts = accepts,
    .start = start,
    .finish = finish,
};
