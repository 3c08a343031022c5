/* The running kernel takes a tenth of a second to list its symbols. Meanwhile the first samples
 * that were taken in it wait here, with their user frames named already. How many wait does not
 * depend on when the list is ready, so neither does any result. All zeros is an empty one. */
#ifndef FLAMEFOLD_SYMBOLIZE_ADDRESSES_POSTPONED_H
#define FLAMEFOLD_SYMBOLIZE_ADDRESSES_POSTPONED_H

#include "src/symbolize/addresses/stack.h"

struct postponed_samples {
    bool is_open; /* It takes samples. */
    ARRAY(struct postponed_sample) samples;
    ARRAY(struct unwound_frame) addresses;
    ARRAY(location_id) frames;
};

/* Takes the sample that `stack` has just read. If that fills it, it is closed. */
void postponed_add(struct postponed_samples *postponed, struct stack *stack,
                   const struct sample_origin *origin);

/* Names and collects all that it holds, and frees them. The kernel's mappings must not have changed
 * since the first came. */
void postponed_close(struct postponed_samples *postponed, struct stack *stack);

#endif
