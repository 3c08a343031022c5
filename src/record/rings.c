#include "src/record/rings.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "aggregate/base/alloc.h"

enum {
    LARGEST_RECORD = 1 << 16,
    FEWEST_BYTES = 2 * LARGEST_RECORD,
    USUAL_BYTES = 512 << 10, /* What the kernel grants any user for each CPU, by default. */
    MOST_BYTES = 8 << 20,
    MOST_BYTES_IN_ALL = 128 << 20,
};

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

int rings_open_event(struct perf_event_attr attr, int32_t tid, int cpu)
{
    attr.size = sizeof attr;
    attr.use_clockid = 1;
    attr.clockid = CLOCK_MONOTONIC;
    return (int)syscall(SYS_perf_event_open, &attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

/* A ring belongs to an event of our own that counts nothing. If it belonged to a recorded thread's,
 * it could not be waited for once that thread had exited. Returns an errno, or 0. */
static int add_ring(struct rings *rings, int cpu, size_t bytes)
{
    struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_DUMMY,
                                   .disabled = 1,
                                   .exclude_kernel = 1,
                                   .watermark = 1,
                                   .wakeup_watermark = (uint32_t)(bytes / 4)};
    int fd = rings_open_event(attr, 0, cpu);
    if (fd < 0)
        return errno == ENODEV ? 0 : errno; /* That CPU is offline. */
    void *memory = mmap(NULL, page_bytes() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED) {
        close(fd);
        return ENOMEM;
    }
    ARRAY_PUSH(*rings, (struct ring){fd, cpu, memory, bytes});
    return 0;
}

/* A command can leave the CPUs that it was given, so the others get a small ring. */
static int add_rings(struct rings *rings, const cpu_set_t *cpus)
{
    size_t small = rings->bytes < USUAL_BYTES / 2 ? rings->bytes : USUAL_BYTES / 2;
    int count = (int)sysconf(_SC_NPROCESSORS_CONF), problem = 0;
    for (int cpu = 0; !problem && cpu < count; cpu++)
        problem =
            add_ring(rings, cpu, !cpus || CPU_ISSET((size_t)cpu, cpus) ? rings->bytes : small);
    return problem;
}

bool rings_open(struct rings *rings, size_t wanted_bytes, const cpu_set_t *cpus, size_t followers,
                struct error *err)
{
    size_t count = (size_t)(cpus ? CPU_COUNT(cpus) : sysconf(_SC_NPROCESSORS_CONF)),
           bytes = USUAL_BYTES;
    int problem = ENOMEM;
    while (bytes < wanted_bytes && bytes < MOST_BYTES && 2 * bytes * count <= MOST_BYTES_IN_ALL)
        bytes *= 2;
    for (; problem == ENOMEM && bytes >= FEWEST_BYTES; bytes /= 2) {
        *rings = (struct rings){.bytes = bytes};
        struct rings reserve = *rings;
        problem = add_rings(rings, cpus);
        for (size_t i = 0; !problem && i < followers; i++)
            problem = add_rings(&reserve, cpus);
        rings_close(&reserve);
        if (!problem && rings->count)
            return true;
        rings_close(rings);
    }
    if (problem == ENOMEM)
        return fail(err, "no memory may be locked for the buffers of perf_event_open (ulimit -l)");
    return fail(err, "perf_event_open is refused: %s", strerror(problem ? problem : ENODEV));
}

void rings_close(struct rings *rings)
{
    for (size_t i = 0; i < rings->count; i++) {
        munmap(rings->items[i].header, page_bytes() + rings->items[i].bytes);
        close(rings->items[i].fd);
    }
    free(rings->items);
    *rings = (struct rings){0};
}

void rings_drain(const struct rings *rings, void (*visit)(void *context, struct span record),
                 void *context)
{
    char joined[LARGEST_RECORD];
    for (const struct ring *ring = rings->items; ring < rings->items + rings->count; ring++) {
        const char *data = (const char *)ring->header + page_bytes();
        uint64_t head = __atomic_load_n(&ring->header->data_head, __ATOMIC_ACQUIRE);
        struct perf_event_header header;
        for (uint64_t tail = ring->header->data_tail; tail < head; tail += header.size) {
            /* Records are aligned, so a header never wraps around, though its record may. */
            size_t start = (size_t)(tail % ring->bytes), before_end = ring->bytes - start;
            memcpy(&header, data + start, sizeof header);
            if (header.size < sizeof header)
                break;
            if (header.size > before_end)
                memcpy(mempcpy(joined, data + start, before_end), data, header.size - before_end);
            visit(context,
                  (struct span){header.size > before_end ? joined : data + start, header.size});
        }
        __atomic_store_n(&ring->header->data_tail, head, __ATOMIC_RELEASE);
    }
}
