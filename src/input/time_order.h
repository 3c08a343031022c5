/* Puts undecoded records into time order, with ties in the order of their arrival. */
#ifndef FLAMEFOLD_INPUT_TIME_ORDER_H
#define FLAMEFOLD_INPUT_TIME_ORDER_H

#include "aggregate/base/cursor.h"
#include "src/input/reading.h"

struct timed {
    uint64_t time;
    const char *bytes;
    uint32_t size;
    uint32_t tag;    /* For the queue's owner, */
    uint64_t offset; /* as is this. */
};

struct time_queue {
    struct timed *items;
    size_t count, capacity;
};

/* Stable, and linear on input made of a few sorted runs, which is what per-CPU buffers give. */
void time_queue_sort(struct time_queue *queue);

/* Records that lie one after another in a file that promises no order. */
struct sequence {
    const struct mapped_file *file;
    struct span bytes;
    void *context;
    /* Takes the next record. False at the end. A record with NO_TIME keeps its place. */
    bool (*next)(void *context, struct cursor *rest, struct timed *record);
    bool (*apply)(void *context, const struct timed *record, struct error *err);
};

/* Applies each record, in time order. It builds an index only if they turn out to need sorting. */
bool sequence_replay(const struct sequence *sequence, struct error *err);

#endif
