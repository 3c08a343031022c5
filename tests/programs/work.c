/* Spends its time in the places where stacks usually break: inlined code, recursion, a thread, a
 * child process, a callback from libc, the vdso, system calls and a signal handler. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile long sink;

static inline __attribute__((always_inline)) void churn(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink += i;
}

APART static void spin(int rounds)
{
    churn(rounds);
}

APART static void recurse(int depth)
{
    if (depth)
        recurse(depth - 1);
    else
        spin(100000);
    sink++;
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

APART static void call_libc(void)
{
    static __thread int numbers[1000];
    struct timespec now;
    for (int i = 0; i < 1000; i++) {
        clock_gettime(CLOCK_MONOTONIC, &now);
        numbers[i] = (int)now.tv_nsec * 7919 % 1000 + (i % 4 ? 0 : getppid());
    }
    qsort(numbers, 1000, sizeof *numbers, compare);
    sink++;
}

static void on_signal(int number)
{
    spin(5000 * number);
    sink++;
}

APART static void *work(void *argument)
{
    for (int i = 0; i < 150; i++) {
        recurse(i % 4);
        call_libc();
        raise(SIGUSR1);
    }
    return argument;
}

int main(void)
{
    signal(SIGUSR1, on_signal);
    if (fork() == 0)
        _exit(work(NULL) != NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    work(NULL);
    pthread_join(thread, NULL);
    return wait(NULL) < 0;
}
