/* Hashing for the in-memory tables. Values differ from run to run, so that no input can be made
 * to collide; nothing may depend on the order of a table's slots. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_HASH_H
#define FLAMEFOLD_AGGREGATE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Only its address matters: the loader places it at random. */
extern const char hash_seed;

static inline uint64_t hash_integer(uint64_t value)
{
    value = (value ^ (uintptr_t)&hash_seed) * 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 32) * 0xd6e8feb86659fd93U;
    return value ^ value >> 32;
}

uint64_t hash_bytes(const void *bytes, size_t size);

#endif
