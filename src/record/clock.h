/* Clocks. A recording goes by the monotonic one, which a jitdump has too. */
#ifndef FLAMEFOLD_RECORD_CLOCK_H
#define FLAMEFOLD_RECORD_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NS_A_MS UINT64_C(1000000)
#define NS_A_SECOND UINT64_C(1000000000)
#define NEVER UINT64_MAX

static inline uint64_t ns_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_A_SECOND + (uint64_t)time.tv_nsec;
}

static inline struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_A_SECOND), (long)(ns % NS_A_SECOND)};
}

static inline uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ns_of(now);
}

/* The CPU time of the calling thread. */
static inline uint64_t thread_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return ns_of(used);
}

/* A timeout for poll(): until `deadline`, but at most `most_ms`. */
static inline int ms_until(uint64_t deadline, int most_ms)
{
    uint64_t now = monotonic_ns(), ms = deadline > now ? (deadline - now) / NS_A_MS + 1 : 0;
    return ms < (uint64_t)most_ms ? (int)ms : most_ms;
}

#endif
