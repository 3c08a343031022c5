/* Finds the user frames of a sample from its registers and the copy of its stack. */
#ifndef FLAMEFOLD_SYMBOLIZE_UNWIND_UNWINDER_H
#define FLAMEFOLD_SYMBOLIZE_UNWIND_UNWINDER_H

#include "src/symbolize/addresses/resolver.h"
#include "src/symbolize/unwind/rule.h"

struct unwound_frame {
    uint64_t address;
    bool is_return; /* Else the instruction that was interrupted. */
};

enum unwind_end {
    UNWOUND_WHOLE,
    UNWOUND_GUESSED, /* Whole, but through a file that is not at hand. */
    /* The rest are truncated. */
    UNWOUND_OUT_OF_BYTES,
    UNWOUND_STUCK,
    UNWOUND_LACKING_BINARY,
    UNWIND_ENDS,
};

struct unwound_stack {
    const struct unwound_frame *frames; /* Leaf first. */
    size_t depth;
    enum unwind_end end;
    uint32_t maps_version, maps_additions; /* Of the mappings that it was found with. */
};

static inline bool unwound_stack_holds(const struct unwound_stack *stack,
                                       const struct map_table *maps)
{
    return stack && stack->maps_version == maps->version &&
           stack->maps_additions == maps->additions;
}

/* To begin, set `resolver` and leave the rest zero. */
struct unwinder {
    struct resolver *resolver;
    ARRAY(struct unwound_frame) frames;
    uint64_t ends[UNWIND_ENDS]; /* Samples. The caller counts them, as it may know better. */
    uint64_t unsupported;       /* Samples of an architecture that cannot be unwound. */
    size_t stack_room;          /* The most that any sample had. */

    ARRAY(const struct unwind_rule *) rules; /* A binary's `rules` table holds 1 + an index. */
    struct arena arena;

    /* A scout's unwinder has a leader, and changes nothing that it shares with others. It keeps the
     * rules that are new to itself, and gives up in a binary that has not been looked for yet. */
    struct unwinder *leader;
    struct registry new_rules;
    bool gave_up;
};

/* Prepares a sample's machine. False, and counted, if its architecture cannot be unwound. */
bool unwinder_load(struct unwinder *unwinder, const struct user_state *state,
                   struct machine *machine);

/* The frames last until the next call. */
struct unwound_stack unwinder_run(struct unwinder *unwinder, struct machine *machine,
                                  const struct map_table *maps);

/* For arm64 frame-pointer chains, which miss the caller of a function that has made no frame: the
 * address that the function at `pc` will return to, if that is still only in its register;
 * else 0. */
uint64_t unwinder_unsaved_return(struct unwinder *unwinder, const struct machine *machine,
                                 const struct map_table *maps, uint64_t pc);

/* Gives the leader the rules that are new. No other unwinder may be running. */
void unwinder_hand_over_rules(struct unwinder *unwinder);

/* Says why stacks were truncated, and frees everything. */
void unwinder_finish(struct unwinder *unwinder);

#endif
