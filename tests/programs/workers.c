/* Two threads that share some work, and ways of taking longer with no more CPU time.
 * Usage: workers plain|sleep|lock|serial|spin MILLIONS, where each thread takes that many steps. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

#ifndef SLEEP_US
#define SLEEP_US (steps / 1200)
#endif

enum { BATCHES = 100 };

static const char *way;
static long steps;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_long arrivals;
static _Atomic uint64_t sink;

APART static void compute(long count)
{
    uint64_t x = 1;
    for (long i = 0; i < count; i++)
        x = (x ^ x >> 31) * 0x94d049bb133111ebU + 1;
    sink += x;
}

APART static void compute_under_lock(long count)
{
    pthread_mutex_lock(&lock);
    compute(count);
    pthread_mutex_unlock(&lock);
    sink++;
}

APART static void spin_at_barrier(long count)
{
    const long meetings = 50;
    for (long i = 0; i < meetings; i++) {
        compute(count / meetings);
        for (long all = arrivals++ / 2 * 2 + 2; arrivals < all;)
            continue;
    }
}

APART static void flush_log(void)
{
    usleep((useconds_t)SLEEP_US);
    sink++;
}

static void *work(void *unused)
{
    void (*batch)(long) = strcmp(way, "spin") == 0 ? spin_at_barrier : compute;
    for (int i = 0; i < BATCHES; i++)
        (strcmp(way, "lock") == 0 ? compute_under_lock : batch)(steps / BATCHES);
    return unused;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    way = argv[1];
    steps = atol(argv[2]) * 1000000;
    pthread_t other;
    if (strcmp(way, "serial") == 0) {
        work(NULL);
        work(NULL);
    } else if (pthread_create(&other, NULL, work, NULL) == 0) {
        work(NULL);
        pthread_join(other, NULL);
    }
    if (strcmp(way, "sleep") == 0)
        flush_log();
    return 0;
}
