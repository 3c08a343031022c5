#include "aggregate/compare/sample_size.h"

#include <stdlib.h>

#include "aggregate/statistics/statistics.h"

enum {
    /* In a real profile of this many stacks, a good part have a single sample. */
    MANY_STACKS = 50,
    /* Round numbers share a divisor by chance. It is a period if it leaves this many samples, or is
     * this large and not itself round. */
    SURE_SAMPLES = 1000,
    SURE_PERIOD = 100000,
    FEWEST_STACKS = 3,
    /* A few stacks that add up to more than this are hardly counts. */
    MOST_COUNTED = 1000000,
    USUAL_SAMPLES = 10000,
};

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool is_round(uint64_t number)
{
    while (number % 10 == 0)
        number /= 10;
    return number < 10;
}

double sample_size_guess(const struct tree *tree)
{
    ARRAY(double) weights = {0};
    uint64_t divisor = 0, total = 0;
    for (node_id id = 0; id < tree->count; id++) {
        uint64_t weight = tree_self(tree, id).weight;
        divisor = common_divisor(weight, divisor);
        total += weight;
        if (weight)
            ARRAY_PUSH(weights, (double)weight);
    }
    double light_stack = quantile(weights.items, weights.count, 0.1);
    free(weights.items);
    if (weights.count >= FEWEST_STACKS && divisor > 1 &&
        ((divisor >= SURE_PERIOD && !is_round(divisor)) || total / divisor >= SURE_SAMPLES ||
         weights.count >= MANY_STACKS))
        return (double)divisor;
    if (total <= MOST_COUNTED || light_stack < 10)
        return 1;
    double usual = (double)total / USUAL_SAMPLES;
    return weights.count >= MANY_STACKS || light_stack < usual ? light_stack : usual;
}
