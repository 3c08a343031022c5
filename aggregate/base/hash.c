#include "aggregate/base/hash.h"

#include <string.h>

const char hash_seed = 0;

uint64_t hash_bytes(const void *bytes, size_t size)
{
    const char *at = bytes;
    uint64_t hash = size, word;
    /* Four words at a time, whose multiplications do not wait for each other. */
    for (uint64_t words[4]; size >= sizeof words; at += sizeof words, size -= sizeof words) {
        memcpy(words, at, sizeof words);
        hash = hash_integer(hash ^ words[0]) + 3 * hash_integer(words[1]) +
               5 * hash_integer(words[2]) + 7 * hash_integer(words[3]);
    }
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = hash_integer(hash ^ word);
    }
    word = 0;
    if (size)
        memcpy(&word, at, size);
    return hash_integer(hash ^ word);
}
