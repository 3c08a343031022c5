#include "src/record/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/record/clock.h"
#include "src/record/proc.h"

/* For what is about to end by itself, such as the `tee` of a command that has just exited. */
static const uint64_t LINGERING_NS = 100 * NS_A_MS;
/* From a signal that can be handled to SIGKILL. */
static const uint64_t GRACE_NS = 2 * NS_A_SECOND;
/* SIGKILL is repeated, as a process may fork meanwhile. But another user's cannot be killed. */
static const uint64_t KILL_INTERVAL_NS = 10 * NS_A_MS;
enum { MOST_KILLS = 500 };

struct supervisor {
    int control; /* -1 once flamefold has gone. */
    int gate;    /* The command waits for a byte from it, and answers if its exec fails. */
    pid_t command;
    uint64_t started, deadline;
    bool command_has_ended, is_ending;
    unsigned kills;
    struct command_end end;
};

static _Noreturn void become_command(int gate, char *const *words)
{
    char byte;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (read(gate, &byte, 1) != 1)
        _exit(EXIT_FAILURE);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(words[0], words);
    int problem = errno;
    send(gate, &problem, sizeof problem, MSG_NOSIGNAL);
    _exit(EXIT_FAILURE);
}

static bool fork_command(struct supervisor *supervisor, char *const *words)
{
    int gate[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, gate) != 0 ||
        (supervisor->command = fork()) < 0)
        return false;
    if (supervisor->command == 0) {
        close(gate[0]);
        become_command(gate[1], words);
    }
    close(gate[1]);
    supervisor->gate = gate[0];
    return true;
}

/* A shell passes no signal on, so each process gets its own. Returns how many there are. */
static unsigned signal_descendants(int number)
{
    struct id_list family = proc_family(getpid());
    for (size_t i = 1; i < family.count; i++) {
        kill(family.items[i], number);
        kill(family.items[i], SIGCONT);
    }
    free(family.items);
    return (unsigned)family.count - 1;
}

static unsigned begin_ending(struct supervisor *supervisor, int number)
{
    if (!supervisor->is_ending)
        supervisor->deadline = monotonic_ns() + GRACE_NS;
    supervisor->is_ending = true;
    return signal_descendants(number);
}

static void meet_deadline(struct supervisor *supervisor)
{
    if (supervisor->is_ending) {
        signal_descendants(SIGKILL);
        supervisor->kills++;
        supervisor->deadline = monotonic_ns() + KILL_INTERVAL_NS;
    } else if (supervisor->command_has_ended) {
        supervisor->end.left_running = begin_ending(supervisor, SIGTERM);
    } else {
        supervisor->end.timed_out = true;
        begin_ending(supervisor, SIGTERM);
    }
}

/* We are in the command's process group, so we have had SIGINT if all of that has. A second one
 * would make many programs quit without cleaning up. */
static bool group_was_interrupted(void)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    return sigtimedwait(&interrupt, NULL, &(struct timespec){0}) == SIGINT;
}

/* Ctrl-C misses a command that has made a group of its own, as `timeout` does; without us it would
 * have led the terminal's group already. And one that has stopped itself cannot act on it. */
static void complete_interrupt(const struct supervisor *supervisor)
{
    if (supervisor->command_has_ended)
        return;
    if (getpgid(supervisor->command) == supervisor->command)
        killpg(supervisor->command, SIGINT);
    kill(supervisor->command, SIGCONT);
}

static void take_order(struct supervisor *supervisor)
{
    struct order order;
    if (read(supervisor->control, &order, sizeof order) != sizeof order) {
        supervisor->control = -1;
        supervisor->is_ending = true;
        supervisor->deadline = 0;
    } else if (order.kind == ORDER_START) {
        supervisor->started = monotonic_ns();
        supervisor->deadline = order.timeout_ns ? supervisor->started + order.timeout_ns : NEVER;
        send(supervisor->gate, "", 1, MSG_NOSIGNAL);
    } else if (order.signal != SIGINT || !group_was_interrupted()) {
        begin_ending(supervisor, order.signal);
    } else {
        complete_interrupt(supervisor);
        if (order.kind == ORDER_END)
            begin_ending(supervisor, 0);
    }
}

/* False once there are no children left. */
static bool reap(struct supervisor *supervisor)
{
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
        if (child != supervisor->command)
            continue;
        uint64_t now = monotonic_ns();
        supervisor->command_has_ended = true;
        supervisor->end.status = status;
        supervisor->end.measures.wall_ns = supervisor->started ? now - supervisor->started : 0;
        if (!supervisor->is_ending)
            supervisor->deadline = now + LINGERING_NS;
    }
    return child == 0;
}

static void supervise(struct supervisor *supervisor, int child_signals)
{
    while (reap(supervisor) && supervisor->kills < MOST_KILLS) {
        struct pollfd fds[] = {{supervisor->control, POLLIN, 0}, {child_signals, POLLIN, 0}};
        struct signalfd_siginfo ignored;
        poll(fds, COUNT_OF(fds), ms_until(supervisor->deadline, INT_MAX));
        if (fds[0].revents)
            take_order(supervisor);
        if (fds[1].revents && read(child_signals, &ignored, sizeof ignored) > 0)
            continue;
        if (monotonic_ns() >= supervisor->deadline)
            meet_deadline(supervisor);
    }
}

static uint64_t ns_of_timeval(struct timeval time)
{
    return ns_of((struct timespec){time.tv_sec, time.tv_usec * 1000});
}

static void report(struct supervisor *supervisor)
{
    struct command_end *end = &supervisor->end;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    end->measures.runs = 1;
    end->measures.cpu_ns = ns_of_timeval(usage.ru_utime) + ns_of_timeval(usage.ru_stime);
    end->measures.peak_rss_bytes = (uint64_t)usage.ru_maxrss * 1024;
    recv(supervisor->gate, &end->exec_errno, sizeof end->exec_errno, MSG_DONTWAIT);
    send(supervisor->control, end, sizeof *end, MSG_NOSIGNAL);
}

/* It is started with every signal blocked, and they stay so. */
void supervisor_main(char *const *arguments)
{
    uint64_t control;
    if (!arguments[0] || !arguments[1] || !span_to_decimal(span_of(arguments[0]), &control))
        _exit(EXIT_FAILURE);
    struct supervisor supervisor = {.control = (int)control, .deadline = NEVER};
    /* With another name, `pkill -9 flamefold` leaves it to clean up. */
    prctl(PR_SET_NAME, "ff-supervisor");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    int child_signals = signalfd(-1, &child, SFD_CLOEXEC);
    if (child_signals < 0 || fcntl(supervisor.control, F_SETFD, FD_CLOEXEC) != 0 ||
        !fork_command(&supervisor, arguments + 1))
        _exit(EXIT_FAILURE);
    send(supervisor.control, &supervisor.command, sizeof supervisor.command, MSG_NOSIGNAL);
    supervise(&supervisor, child_signals);
    report(&supervisor);
    _exit(EXIT_SUCCESS);
}
