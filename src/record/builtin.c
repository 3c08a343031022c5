/* The recorder `builtin`, which calls perf_event_open itself. A thread moves the kernel's records
 * from the rings to the backlog. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "aggregate/base/task.h"
#include "src/record/counters.h"
#include "src/record/registers.h"
#include "src/record/snapshot.h"

enum {
    /* The rings are emptied at least this often, so that a mapped file is opened before it goes. */
    ROUND_MS = 10,
    /* They should last for this long, in case our thread gets no CPU. */
    SLACK_MS = 100,
    EVENTS_A_SECOND = 10000, /* A guess, where every event is taken. */
    FEWEST_SAMPLES_IN_RING = 32,
    SAMPLE_BYTES_BESIDES_STACK = 512,
};

struct builtin {
    struct rings rings;
    struct counters counters;
    struct backlog backlog;
    struct holder holder;
    struct task_thread drainer;
    int stop; /* An eventfd. */
    bool has_new_records;
};

static bool accepts(const struct sampling *sampling, struct error *err)
{
    struct perf_event_attr attr;
    size_t stack_bytes;
    return counters_parse_event(sampling->event, &attr, err) &&
           sampling_stack_bytes(sampling, 0, &stack_bytes, err);
}

/* A sample ends in the size of its stack's room, that room, and how much of it was filled. Most of
 * it is not, as a rule, and the rest is left out here. */
static void add_sample(struct builtin *builtin, const struct perf_record *raw)
{
    struct cursor body = raw->body;
    cursor_take_items(&body, (uint64_t)__builtin_popcount(SAMPLE_FIXED_FIELDS), sizeof(uint64_t));
    cursor_take_items(&body, cursor_u64(&body), sizeof(uint64_t));
    if (cursor_u64(&body))
        cursor_take_items(&body, (uint64_t)__builtin_popcountll(SAMPLED_REGISTERS),
                          sizeof(uint64_t));
    struct span head = span_head(raw->whole, raw->whole.size - body.rest.size);
    struct span room = cursor_bytes(&body, cursor_u64(&body));
    uint64_t filled = cursor_u64(&body), kept = filled / 8 * 8 + 8;
    bool shrinks = !body.overrun && kept < room.size;
    size_t size = raw->whole.size - (shrinks ? room.size - (size_t)kept : 0);
    char *out = backlog_add_raw(&builtin->backlog, size, true);
    if (out && !shrinks) {
        memcpy(out, raw->whole.at, size);
    } else if (out) {
        out = mempcpy(mempcpy(out, head.at, head.size), &kept, sizeof kept);
        memcpy(mempcpy(out, room.at, (size_t)kept), &filled, sizeof filled);
    }
}

static void add_record(void *context, struct span bytes)
{
    struct builtin *builtin = context;
    struct perf_record raw = perf_record_of(bytes, false);
    builtin->has_new_records = true;
    if (raw.type == PERF_SAMPLE) {
        add_sample(builtin, &raw);
        return;
    }
    if (raw.type == PERF_MMAP2) {
        struct record mapping = perf_decode_mmap(&builtin->backlog.events, &raw);
        holder_see_mapping(&builtin->holder, &mapping);
    }
    if (perf_is_decoded(raw.type))
        memcpy(backlog_add_raw(&builtin->backlog, bytes.size, false), bytes.at, bytes.size);
}

static void *drain(void *context)
{
    struct builtin *builtin = context;
    size_t count = builtin->rings.count;
    struct pollfd *fds = alloc_zeroed(count + 1, sizeof *fds);
    for (size_t i = 0; i <= count; i++)
        fds[i] = (struct pollfd){i < count ? builtin->rings.items[i].fd : builtin->stop, POLLIN, 0};
    while (!fds[count].revents) {
        poll(fds, count + 1, ROUND_MS);
        builtin->has_new_records = false;
        rings_drain(&builtin->rings, add_record, builtin);
        if (builtin->has_new_records)
            backlog_end_round(&builtin->backlog);
        holder_seek_perf_maps(&builtin->holder);
    }
    free(fds);
    return NULL;
}

/* Where the choice is ours, it copies as much of each stack as the rings have room for. */
static bool open_rings(struct builtin *builtin, struct recording *recording, struct error *err)
{
    const struct sampling *sampling = recording->sampling;
    size_t *stack_bytes = &recording->stack_bytes;
    if (!sampling_stack_bytes(sampling, MOST_STACK_BYTES, stack_bytes, err))
        return false;
    *stack_bytes = SAMPLED_REGISTERS ? *stack_bytes : 0;
    size_t rate = sampling->frequency ? sampling->frequency : EVENTS_A_SECOND;
    size_t samples = rate / (1000 / SLACK_MS);
    if (!rings_open(&builtin->rings, samples * (*stack_bytes + SAMPLE_BYTES_BESIDES_STACK),
                    recording->cpus, recording->followers, err))
        return false;
    if (!sampling->call_graph && *stack_bytes * FEWEST_SAMPLES_IN_RING > builtin->rings.bytes)
        *stack_bytes = FIRST_STACK_BYTES;
    return true;
}

static void release(struct builtin *builtin)
{
    counters_close(&builtin->counters);
    rings_close(&builtin->rings);
    holder_free(&builtin->holder);
    close(builtin->stop);
    free(builtin);
}

static bool start(struct recording *recording, struct error *err)
{
    struct builtin *builtin = alloc_zeroed(1, sizeof *builtin);
    builtin->stop = eventfd(0, EFD_CLOEXEC);
    if (!(builtin->stop >= 0 || fail(err, "cannot make an eventfd: %s", strerror(errno))) ||
        !open_rings(builtin, recording, err) ||
        !counters_open(&builtin->counters, recording, &builtin->rings, err)) {
        release(builtin);
        return false;
    }
    recording->state = builtin;
    backlog_start(&builtin->backlog, recording->reading);
    builtin->holder = (struct holder){.backlog = &builtin->backlog, .fds = &recording->held_fds};
    counters_describe(&builtin->counters, &builtin->backlog.events);
    if (!builtin->counters.attrs[0].exclude_kernel)
        snapshot_kernel(&builtin->backlog);
    /* In this order, a mapping that is made meanwhile is seen twice and not missed. */
    counters_enable(&builtin->counters, true);
    for (size_t i = 0; i < recording->pids->count; i++)
        snapshot_process(&builtin->holder, recording->pids->items[i]);
    task_try(&builtin->drainer, true, drain, builtin);
    return true;
}

static bool finish(struct recording *recording, const struct measures *measures, struct error *err)
{
    (void)measures;
    struct builtin *builtin = recording->state;
    bool was_drained = builtin->drainer.running;
    counters_enable(&builtin->counters, false);
    eventfd_write(builtin->stop, 1);
    task_wait(&builtin->drainer);
    bool ok = backlog_finish(&builtin->backlog, err) &&
              (was_drained || fail(err, "no thread could be started to take the samples"));
    release(builtin);
    return ok;
}

const struct recorder BUILTIN_RECORDER = {
    .name = "builtin",
    .accepts = accepts,
    .start = start,
    .finish = finish,
};
