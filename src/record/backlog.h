/* The records that a sampler has taken and the symbolizer has not yet read, in memory.
 *
 * A sampler must never wait, and reading a binary's debug information can take seconds. So another
 * thread does the reading. It starts only when much has piled up or the run has ended, so that it
 * takes no CPU from a short benchmark. */
#ifndef FLAMEFOLD_RECORD_BACKLOG_H
#define FLAMEFOLD_RECORD_BACKLOG_H

#include "aggregate/base/buffer.h"
#include "aggregate/base/task.h"
#include "src/input/perf/ordering.h"

struct chunk_list {
    struct buffer *items;
    size_t count, capacity;
};

struct backlog {
    /* The sampler's. */
    struct buffer filling;
    bool is_overfull;
    uint64_t dropped;

    /* Shared, under the lock. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct chunk_list full;
    bool is_closed;

    /* The reader's. A sampler that adds the kernel's own records describes its events first. */
    struct perf_events events;
    struct ordering ordering;
    struct task_thread reader;
    bool has_failed;
    struct error failure;
};

/* Until backlog_finish(), the backlog must not move, and once a record has been added nothing else
 * may use `reading`. One thread at a time may add. */
void backlog_start(struct backlog *backlog, struct reading *reading);

/* Copies a record with all that it points to, except a sample's chain. These are read in the order
 * of their adding. */
void backlog_add(struct backlog *backlog, const struct record *record);

/* Room for a record in the kernel's layout, or NULL if it is a sample that must be dropped. These
 * are read in time order. */
char *backlog_add_raw(struct backlog *backlog, size_t size, bool is_sample);

/* Says that every CPU's buffer has been emptied once more. */
void backlog_end_round(struct backlog *backlog);

/* Reads the rest, and frees all. */
bool backlog_finish(struct backlog *backlog, struct error *err);

#endif
