#include "src/symbolize/addresses/postponed.h"

#include <stdlib.h>

/* Reading this many takes longer than the kernel does. */
enum { MOST_SAMPLES = 1 << 15, MOST_FRAMES = 1 << 21 };

struct postponed_sample {
    struct sample_origin origin;
    size_t addresses, frames; /* How many of each it has. */
};

void postponed_add(struct postponed_samples *postponed, struct stack *stack,
                   const struct sample_origin *origin)
{
    ARRAY_PUSH(postponed->samples,
               (struct postponed_sample){*origin, stack->postponed.count, stack->frames.count});
    for (size_t i = 0; i < stack->postponed.count; i++)
        ARRAY_PUSH(postponed->addresses, stack->postponed.items[i]);
    for (size_t i = 0; i < stack->frames.count; i++)
        ARRAY_PUSH(postponed->frames, stack->frames.items[i]);
    if (postponed->samples.count == MOST_SAMPLES ||
        postponed->addresses.count + postponed->frames.count >= MOST_FRAMES)
        postponed_close(postponed, stack);
}

void postponed_close(struct postponed_samples *postponed, struct stack *stack)
{
    size_t address = 0, frame = 0;
    for (size_t i = 0; i < postponed->samples.count; i++) {
        const struct postponed_sample *sample = &postponed->samples.items[i];
        stack_read_postponed(stack, postponed->addresses.items + address, sample->addresses);
        address += sample->addresses;
        for (size_t end = frame + sample->frames; frame < end; frame++)
            ARRAY_PUSH(stack->frames, postponed->frames.items[frame]);
        collector_add(stack->resolver->context.collector, &sample->origin, stack->frames.items,
                      stack->frames.count);
    }
    free(postponed->samples.items);
    free(postponed->addresses.items);
    free(postponed->frames.items);
    *postponed = (struct postponed_samples){0};
}
