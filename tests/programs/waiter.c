/* Sleeps for 300 ms in one function, spins in another, and touches 64 MiB in a third. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* The C library keeps no frame pointers, so the function that calls it is missing from stacks. */
static void nap(void)
{
    nanosleep(&(struct timespec){0, 100000000}, NULL);
}

static void sleeper(void)
{
    for (int i = 0; i < 3; i++)
        nap();
}

static void spinner(void)
{
    for (volatile long i = 0; i < 200000000; i++)
        continue;
}

static void toucher(volatile char *memory, size_t size)
{
    for (size_t i = 0; i < size; i += 4096)
        memory[i] = 1;
}

int main(void)
{
    /* A recording of the whole machine may hold other copies of this program. */
    FILE *pid_file = fopen("waiter.pid", "w");
    if (!pid_file || fprintf(pid_file, "%d\n", (int)getpid()) < 0 || fclose(pid_file) != 0)
        return 1;
    const size_t size = 64 << 20;
    char *memory = malloc(size + (4 << 20));
    sleeper();
    spinner();
    if (memory)
        toucher(memory + (2 << 20), size);
    free(memory);
    return 0;
}
