#include "render/graph/packing.h"

#include "render/store/embedded.h"

/* A node of a real profile takes more than a byte, so a larger tree is pruned without first
 * spending seconds on finding that it does not fit. */
enum { FEWEST_NODES_TRIED = 1000000 };

/* Weights are counted in classes, like floating-point numbers with this many bits. */
enum { CLASS_BITS = 6, CLASSES = 64 << CLASS_BITS };

static size_t class_of(uint64_t weight)
{
    int shift = 63 - CLASS_BITS - __builtin_clzll(weight | 1 << CLASS_BITS);
    return ((size_t)shift << CLASS_BITS) + (size_t)(weight >> shift);
}

static uint64_t least_of_class(size_t class)
{
    size_t shift = class >> CLASS_BITS ? (class >> CLASS_BITS) - 1 : 0;
    return (uint64_t)(class - (shift << CLASS_BITS)) << shift;
}

uint64_t packing_least_weight(struct packed_profile *profile, size_t wanted)
{
    size_t count = profile->view->tree.count, class = 0;
    profile->nodes = count - 1;
    if (profile->nodes <= wanted)
        return 0;
    uint32_t sizes[CLASSES] = {0};
    for (size_t node = 1; node < count; node++)
        sizes[class_of(profile->view->totals[node].weight)]++;
    while (profile->nodes > wanted)
        profile->nodes -= sizes[class ++];
    return least_of_class(class);
}

static void pack(struct packed_profile *profile, size_t most_nodes)
{
    profile->bytes.size = 0;
    while (!embedded_write(profile->view, packing_least_weight(profile, most_nodes),
                           &profile->bytes) &&
           profile->nodes)
        most_nodes = profile->nodes / 2;
}

void *packing_try_whole(void *profile)
{
    size_t limit = ((struct packed_profile *)profile)->max_size;
    pack(profile, limit > FEWEST_NODES_TRIED ? limit : FEWEST_NODES_TRIED);
    return NULL;
}

bool packing_fit(struct packed_profile *profile, size_t budget)
{
    while (profile->bytes.size > budget && profile->nodes)
        pack(profile, (size_t)((double)profile->nodes * 0.95 * (double)budget /
                               (double)profile->bytes.size));
    return profile->bytes.size <= budget;
}
