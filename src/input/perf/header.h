/* The container of a perf.data: its header, its attrs, and where its records and features lie. */
#ifndef FLAMEFOLD_INPUT_PERF_HEADER_H
#define FLAMEFOLD_INPUT_PERF_HEADER_H

#include "aggregate/base/cursor.h"
#include "src/input/perf/events.h"

struct perf_header {
    struct cursor file; /* All of it, in its own byte order. */
    bool is_pipe;       /* The rest is then empty, but for `records`. */
    uint64_t attr_size;
    struct cursor attrs, event_types, records;
    uint64_t features[FEATURE_COUNT / 64];
    bool unfinished; /* The recorder never came back to complete the header. */
    bool cut;        /* The file ends before its records do. */
};

bool perf_header_has_magic(struct span bytes);
bool perf_header_read(struct perf_header *header, struct span bytes, struct error *err);

bool perf_header_has_feature(const struct perf_header *header, unsigned feature);

/* A feature's section, overrun if it is not all within the file. The feature must be present. */
struct cursor perf_header_feature(const struct perf_header *header, unsigned feature);

/* Whether the file ends inside its feature sections, rather than one of them being damaged. */
bool perf_header_features_cut(const struct perf_header *header);

/* Adds the header's attrs and their ids to `events`. */
bool perf_header_read_attrs(const struct perf_header *header, struct perf_events *events,
                            struct error *err);

/* Adds one attr, of whatever version, and the ids that belong to it. */
void perf_add_attr(struct perf_events *events, struct cursor attr, struct cursor ids);

#endif
