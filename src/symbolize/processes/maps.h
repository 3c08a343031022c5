/* An address space: which mapping, if any, holds each address.
 *
 * A fork shares its parent's table, and either side copies only the nodes that it changes. So a
 * fork takes constant time and a new mapping logarithmic time, however many there are. */
#ifndef FLAMEFOLD_SYMBOLIZE_PROCESSES_MAPS_H
#define FLAMEFOLD_SYMBOLIZE_PROCESSES_MAPS_H

#include <stdbool.h>
#include <stdint.h>

#include "aggregate/base/arena.h"

/* As recorded. A later mapping may hide part of it, but never changes it. */
struct mapping {
    uint64_t start, end; /* `end` is excluded. */
    uint64_t offset;     /* Of `start`, within the file. */
    struct binary *binary;
    bool kernel, executable;
};

/* Owns the nodes of any number of tables. All zeros is a new one; free its arena. */
struct map_allocator {
    struct arena arena;
    uint64_t priorities;
    uint32_t stamps;
};

struct map_table {
    struct map_node *root;
    uint32_t owner; /* Nodes with another stamp are shared, and copied before a change. */
    /* No other table of the allocator has this number, and it changes whenever an address that had
     * a mapping gets a different one. That makes it a key for caches. Never 0. */
    uint32_t version;
    uint32_t additions; /* With the version, this tells that it has not changed at all. */
};

struct map_table maps_empty(struct map_allocator *allocator);
/* Gives the table a new version, as when what its addresses mean has changed. */
void maps_invalidate(struct map_allocator *allocator, struct map_table *table);

struct map_table maps_fork(struct map_allocator *allocator, struct map_table *parent);

/* Lays a copy of a non-empty mapping over the table. Returns one that it covers, or NULL. */
const struct mapping *maps_add(struct map_allocator *allocator, struct map_table *table,
                               const struct mapping *mapping);

const struct mapping *maps_find(const struct map_table *table, uint64_t address);

/* Where the first mapping above the address starts, or UINT64_MAX. */
uint64_t maps_next_start(const struct map_table *table, uint64_t address);

#endif
