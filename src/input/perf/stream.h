/* The records of a perf.data in file order, with compression and simpleperf's splitting undone. */
#ifndef FLAMEFOLD_INPUT_PERF_STREAM_H
#define FLAMEFOLD_INPUT_PERF_STREAM_H

#include <zstd.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/cursor.h"

struct perf_record {
    uint32_t type;
    uint16_t misc;
    struct cursor body;
    struct span whole; /* With its header. */
    uint64_t offset;   /* In the file: of the record, or of the compressed one that held its end. */
    bool transient;    /* Its bytes are not the file's, and last only until the next record. */
};

struct perf_stream {
    struct cursor plain;
    const char *file_start;
    uint64_t offset; /* Of the plain record last met. */
    bool ended, cut; /* Cut: it ended inside a record. */

    ZSTD_DStream *zstd;
    ZSTD_inBuffer compressed;
    bool zstd_has_more;
    struct buffer inflated, joined;
    size_t inflated_used;
    uint64_t inflated_in_all;
};

/* `records` lie within the file that starts at `file_start`. */
struct perf_stream perf_stream_open(struct cursor records, const char *file_start);
void perf_stream_close(struct perf_stream *stream);

/* Gives the next record, or sets `ended`. Fails on damage that leaves no way to the next one. */
bool perf_stream_next(struct perf_stream *stream, struct perf_record *record, struct error *err);

/* The record whose bytes, header included, are exactly `whole`. */
struct perf_record perf_record_of(struct span whole, bool swapped);

#endif
