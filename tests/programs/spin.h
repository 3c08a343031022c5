/* Functions that use a given amount of CPU time, however busy the machine is. */
#include <time.h>

static inline __attribute__((always_inline)) long thread_cpu_ms(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

/* The name in the assembly keeps the compiler from making one function of them all. */
#define SPINNER(name)                                                                              \
    __attribute__((noinline, noclone)) static void name(long ms)                                   \
    {                                                                                              \
        for (long end = thread_cpu_ms() + ms; thread_cpu_ms() < end;)                              \
            for (volatile int i = 0; i < 100000; i++)                                              \
                __asm__ volatile("/* " #name " */");                                               \
    }
