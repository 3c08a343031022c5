/* Usage: antics MODE. Does what makes a process hard to follow. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

#ifndef ALONE
#define ALONE alone
#endif
#define NAMED_SPINNER(name) SPINNER(name)

NAMED_SPINNER(ALONE)
SPINNER(in_parent)
SPINNER(in_child)
SPINNER(in_thread)

enum { SPIN_MS = 150, SIGNALS = 500 };

static volatile sig_atomic_t handled;

static void count(int number)
{
    (void)number;
    handled++;
}

static void write_pid(const char *path)
{
    FILE *file = fopen("pid.part", "w");
    if (!file || fprintf(file, "%d\n", (int)getpid()) < 0 || fclose(file) != 0 ||
        rename("pid.part", path) != 0)
        exit(1);
}

static int spin(void)
{
    ALONE(SPIN_MS);
    return 0;
}

static int fork_child(void)
{
    if (fork() == 0) {
        in_child(SPIN_MS);
        _exit(0);
    }
    in_parent(SPIN_MS);
    return wait(NULL) < 0;
}

static void *spin_and_exec(void *unused)
{
    in_thread(SPIN_MS);
    execl("./antics", "antics", "spin", NULL);
    return unused;
}

static int exec_from_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, spin_and_exec, NULL);
    pthread_join(thread, NULL);
    return 1;
}

static int leave_daemon(void)
{
    if (fork() == 0) {
        if (setsid() < 0 || fork() != 0)
            _exit(0);
        signal(SIGTERM, SIG_IGN);
        in_child(SPIN_MS);
        write_pid("daemon.pid");
        sleep(200);
        _exit(0);
    }
    while (access("daemon.pid", F_OK) != 0)
        usleep(10000);
    return 0;
}

static int crash(void)
{
    in_parent(SPIN_MS);
    return raise(SIGUSR2);
}

/* Until SIGINT; then it says how many came. */
static int serve(void)
{
    signal(SIGINT, count);
    in_parent(SPIN_MS);
    write_pid("antics.pid");
    printf("ready on %s\n", isatty(0) && isatty(1) ? "a terminal" : "no terminal");
    fflush(stdout);
    while (!handled)
        in_parent(10);
    in_parent(SPIN_MS);
    printf("%d SIGINT\n", (int)handled);
    return 0;
}

static int use_memory(void)
{
    if (fork() == 0) {
        const size_t size = 200 << 20;
        volatile char *memory = malloc(size);
        for (size_t i = 0; memory && i < size; i += 4096)
            memory[i] = 1;
        in_child(200);
        _exit(0);
    }
    wait(NULL);
    return usleep(300000);
}

static void check_queued_signals(void)
{
    signal(SIGRTMIN, count);
    for (int i = 0; i < SIGNALS; i++)
        sigqueue(getpid(), SIGRTMIN, (union sigval){0});
    printf("%d signals\n", (int)handled);
}

static long cpu_ns_of(pid_t pid)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * 1000000000 + used.tv_nsec;
}

static void check_job_control(void)
{
    int status;
    pid_t child = fork();
    while (child == 0)
        in_child(SPIN_MS);
    kill(child, SIGSTOP);
    waitpid(child, &status, WUNTRACED);
    long before = cpu_ns_of(child);
    usleep(200000);
    printf("stopped by %d, and %s\n", WSTOPSIG(status),
           cpu_ns_of(child) - before < 20000000 ? "stays so" : "runs on");
    kill(child, SIGCONT);
    waitpid(child, &status, WCONTINUED);
    printf("%s\n", WIFCONTINUED(status) ? "continued" : "not continued");
    kill(child, SIGTERM);
    waitpid(child, &status, 0);
    printf("ended by %d\n", WTERMSIG(status));
}

/* No handler is set for SIGCHLD, so neither that nor anything else may interrupt the wait. */
static void check_waits(void)
{
    struct epoll_event event;
    int poller = epoll_create1(0), interrupted = 0;
    for (int i = 0; i < 200; i++) {
        if (i % 20 == 0 && fork() == 0)
            _exit(0);
        interrupted += epoll_wait(poller, &event, 1, 1) < 0 && errno == EINTR;
    }
    printf("%d waits interrupted\n", interrupted);
    /* If this wait could not time out among ignored signals, it would never end. */
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        while (kill(parent, SIGWINCH) == 0)
            usleep(10000);
        _exit(0);
    }
    printf("a long wait gave %d\n", epoll_wait(poller, &event, 1, 200));
    kill(child, SIGKILL);
}

static int check_signals(void)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    printf("%s blocked\n", sigisemptyset(&blocked) ? "none" : "some");
    fflush(stdout);
    check_queued_signals();
    check_job_control();
#ifdef __x86_64__
    check_waits();
#endif
    return 5;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } modes[] = {{"spin", spin},           {"fork", fork_child},      {"exec", exec_from_thread},
                 {"daemon", leave_daemon}, {"crash", crash},          {"serve", serve},
                 {"memory", use_memory},   {"signals", check_signals}};
    for (size_t i = 0; argc == 2 && i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0)
            exit(modes[i].run());
    return 126;
}
