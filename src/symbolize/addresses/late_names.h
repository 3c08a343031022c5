/* Compiled code in a live recording. Runtimes buffer their lists of code, and the JVM writes its
 * own only as it exits. So each such address gets a stand-in, which is named when the recording
 * ends. */
#ifndef FLAMEFOLD_SYMBOLIZE_ADDRESSES_LATE_NAMES_H
#define FLAMEFOLD_SYMBOLIZE_ADDRESSES_LATE_NAMES_H

#include "src/symbolize/addresses/resolver.h"

/* To begin, set `resolver` and leave the rest zero. */
struct late_names {
    struct resolver *resolver;
    uint64_t time;                        /* Of the sample that is being read. */
    ARRAY(struct late_address) addresses; /* In the order of their first samples. */
};

/* Tells of the next sample, whose process has `code` or NULL. True if the stand-ins that the
 * process has had so far must not be used again. */
bool late_names_advance(struct late_names *late, struct jit_code *code, uint64_t time);

/* The stand-in for an address in anonymous memory. */
chain_id late_names_defer(struct late_names *late, const struct mapping *mapping,
                          struct jit_code *code, uint64_t address, enum address_role role);

/* Replaces the stand-ins in the profile, and frees the list. No stack may be added afterwards. */
void late_names_finish(struct late_names *late);

#endif
