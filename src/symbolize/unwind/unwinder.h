/* Finds the user frames of a sample from its registers and the copy of its stack. */
#ifndef FLAMEFOLD_SYMBOLIZE_UNWIND_UNWINDER_H
#define FLAMEFOLD_SYMBOLIZE_UNWIND_UNWINDER_H

#include "src/symbolize/addresses/resolver.h"
#include "src/symbolize/unwind/rule.h"

struct unwound_frame {
    uint64_t address;
    bool is_return; /* Else the instruction that was interrupted. */
};

/* To begin, set `resolver` and leave the rest zero. */
struct unwinder {
    struct resolver *resolver;
    ARRAY(struct unwound_frame) frames;        /* The result, leaf first. */
    uint64_t out_of_bytes, stuck, unsupported; /* Samples that were truncated, by cause. */
    uint64_t guessed; /* Samples with a frame in a file that is not at hand. */

    ARRAY(const struct unwind_rule *) rules; /* A binary's `rules` table holds 1 + an index. */
    struct arena arena;
};

/* Prepares a sample's machine. False, and counted, if its architecture cannot be unwound. */
bool unwinder_load(struct unwinder *unwinder, const struct user_state *state,
                   struct machine *machine);

/* Fills `frames`. Returns whether they reach the thread's entry point. */
bool unwinder_run(struct unwinder *unwinder, struct machine *machine, const struct map_table *maps);

/* For arm64 frame-pointer chains, which miss the caller of a function that has made no frame: the
 * address that the function at `pc` will return to, if that is still only in its register;
 * else 0. */
uint64_t unwinder_unsaved_return(struct unwinder *unwinder, const struct machine *machine,
                                 const struct map_table *maps, uint64_t pc);

/* Says why stacks were truncated, and frees everything. */
void unwinder_finish(struct unwinder *unwinder);

#endif
