/* Streams through memory in bursts, as another job on the same machine might, until its parent
 * ends. Bursts and pauses last from 0.1 to 4 s. Usage: neighbour SEED */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { BLOCK = 1 << 20, BLOCKS = 256 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double some_seconds(void)
{
    return 0.1 + 3.9 * drand48();
}

int main(int argc, char **argv)
{
    static char memory[BLOCKS][BLOCK];
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    srand48(argc > 1 ? atol(argv[1]) : 0);
    for (size_t block = 0; !memory[0][0];) {
        for (double end = now() + some_seconds(); now() < end; block++)
            memcpy(memory[block % BLOCKS], memory[(block + BLOCKS / 2) % BLOCKS], BLOCK);
        usleep((useconds_t)(some_seconds() * 1e6));
    }
    return 0;
}
