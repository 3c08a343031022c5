/* The times of a saved profile's samples, in both directions. */
#ifndef FLAMEFOLD_RENDER_STORE_PPROF_TIMES_H
#define FLAMEFOLD_RENDER_STORE_PPROF_TIMES_H

#include "aggregate/collect/collector.h"
#include "render/store/pprof.pb-c.h"

/* Gives the sample these cells, which are those of its stack, unless they are not all of `total`.
 */
void pprof_times_write(const struct time_cell *cells, size_t count, struct tally total,
                       struct arena *arena, Pprof__Sample *sample);

/* Adds a sample that has times at `node`, a bucket at a time. The origin has its whole tally. */
bool pprof_times_read(const Pprof__Sample *sample, uint64_t bucket_ns, struct sample_origin origin,
                      node_id node, struct collector *collector, struct error *err);

#endif
