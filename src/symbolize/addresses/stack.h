/* Turns the addresses of one sample into frames. This runs once for every frame of a recording. */
#ifndef FLAMEFOLD_SYMBOLIZE_ADDRESSES_STACK_H
#define FLAMEFOLD_SYMBOLIZE_ADDRESSES_STACK_H

#include "src/symbolize/addresses/late_names.h"
#include "src/symbolize/processes/processes.h"
#include "src/symbolize/unwind/unwinder.h"

enum { KNOWN_THREADS = 16 };

/* The user-space callers in a thread's last sample. Its next sample usually shares most of them. */
struct known_callers {
    uint32_t space; /* The version of the address space in which they were looked up. */
    ARRAY(struct known_caller) callers; /* Outermost first, as are the frames. */
    ARRAY(location_id) frames;
};

struct stack {
    struct processes *processes;
    struct resolver *resolver;
    struct unwinder unwinder;
    struct late_names late_names;
    /* simpleperf has moved return addresses back into their calls already, and its chains need not
     * repeat the sampled address. */
    bool simpleperf;

    ARRAY(location_id) frames; /* The result, leaf first. */
    /* If the caller sets this, the kernel's addresses that come before any frame are left here. */
    bool postpones_kernel;
    ARRAY(struct unwound_frame) postponed;
    bool truncated;
    bool deferred;           /* The user frames will come in a later record. */
    uint64_t cookie;         /* Identifies that record. */
    uint64_t at_depth_limit; /* How many chains have reached the kernel's. */

    size_t addresses, user_addresses; /* How many gave those frames. */
    struct process *process;
    const struct map_table *user_maps;
    struct cached_address *cache;
    struct known_callers known_callers[KNOWN_THREADS], *known;
};

void stack_init(struct stack *stack, struct processes *processes, struct resolver *resolver);
void stack_finish(struct stack *stack);

/* Each sets `frames`, `truncated` and `deferred`. */
void stack_read_sample(struct stack *stack, const struct thread *thread,
                       const struct sample_record *sample);
void stack_read_deferred(struct stack *stack, const struct thread *thread,
                         const struct deferred_record *deferred);

/* Sets `frames` to those of some addresses that were postponed. */
void stack_read_postponed(struct stack *stack, const struct unwound_frame *addresses, size_t count);

#endif
