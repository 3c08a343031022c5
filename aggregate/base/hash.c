#include "aggregate/base/hash.h"

#include <string.h>

const char hash_seed = 0;

uint64_t hash_bytes(const void *bytes, size_t size)
{
    const char *at = bytes;
    uint64_t hash = size, word;
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = hash_integer(hash ^ word);
    }
    word = 0;
    if (size)
        memcpy(&word, at, size);
    return hash_integer(hash ^ word);
}
