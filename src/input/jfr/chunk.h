/* One chunk of a JFR file. Each stands alone: a header, and then events, among which are the
 * metadata and the checkpoints that hold the constants. Keys mean nothing outside their chunk. */
#ifndef FLAMEFOLD_INPUT_JFR_CHUNK_H
#define FLAMEFOLD_INPUT_JFR_CHUNK_H

#include "src/input/jfr/types.h"

struct jfr_header {
    uint64_t size, metadata_offset;
    uint64_t start_ns; /* Since 1970. */
    uint64_t start_ticks, ticks_per_second;
    bool is_cut;        /* It cannot be read, as its end is missing. Nothing else is then set. */
    bool is_unfinished; /* The JVM was still adding to it. Its first `size` bytes are whole. */
};

struct jfr_chunk {
    struct jfr_header header;
    struct span bytes;
    size_t offset; /* In the file. */
    struct jfr_types types;
    const struct jfr_type *string_type; /* NULL if no string is a constant. */
};

struct jfr_event {
    uint64_t type_id;
    const struct jfr_type *type; /* NULL if the chunk does not declare it. */
    struct cursor body;
    size_t offset; /* In the file. */
};

bool jfr_starts_chunk(struct span bytes);

/* `bytes` run from the chunk's start to the end of the file. */
bool jfr_header_read(struct jfr_header *header, struct span bytes, struct error *err);

/* Set the first three fields, and leave the rest zero. It reads the types, finds the constants and
 * checks that the events follow each other. jfr_chunk_close() is needed whatever the outcome. */
bool jfr_chunk_open(struct jfr_chunk *chunk, struct error *err);
void jfr_chunk_close(struct jfr_chunk *chunk);

/* Gives the next event that is neither metadata nor a checkpoint. `*position` starts at 0. */
bool jfr_chunk_next(const struct jfr_chunk *chunk, size_t *position, struct jfr_event *event);

/* A length of time, and a point in time, from the chunk's ticks to ns. */
uint64_t jfr_duration_ns(const struct jfr_header *header, uint64_t ticks);
uint64_t jfr_time_ns(const struct jfr_header *header, uint64_t ticks);

#endif
