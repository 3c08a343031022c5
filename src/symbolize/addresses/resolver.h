/* From a mapping and an address to locations. Each distinct address in a binary is worked
 * out once. */
#ifndef FLAMEFOLD_SYMBOLIZE_ADDRESSES_RESOLVER_H
#define FLAMEFOLD_SYMBOLIZE_ADDRESSES_RESOLVER_H

#include "src/symbolize/binaries/binaries.h"
#include "src/symbolize/jit/jit_code.h"
#include "src/symbolize/kernel/kernel.h"

typedef uint32_t chain_id; /* 0 is none. */

/* What is at an address: a location, and the chain of those that it is inlined into, if it is. */
struct inline_chain {
    location_id location;
    chain_id caller;
};

enum address_role {
    ADDRESS_EXACT,  /* An instruction that was sampled or interrupted. */
    ADDRESS_RETURN, /* The one after a call, so it is looked up one byte back. */
    ADDRESS_ROLES,
};

/* Where a run-time address lies in a local file. `image` is NULL if no such file is at hand. */
struct code_site {
    struct image *image;
    uint64_t address; /* Link-time. */
};

struct resolver {
    struct symbol_context context;
    struct binaries binaries;
    struct kernel kernel;
    ARRAY(struct inline_chain) chains;
    struct flat_table chain_ids; /* From a chain's two fields to its id. */
    struct flat_table unmapped;  /* From an unmapped address, or 0 for all, to its chain. */
    struct flat_table compiled;  /* From where a runtime's name for some code is, to its chain. */
    struct registry source_places;
    ARRAY(const struct scope *) scopes;
    struct go_frames go_frames;
    bool input_has_mappings;
};

/* The resolver must not move afterwards. */
void resolver_init(struct resolver *resolver, const struct symbol_context *context);
void resolver_free(struct resolver *resolver);

/* The caller holds the context's `cache_lock` until it is done with the image. */
struct code_site resolver_site(struct resolver *resolver, const struct mapping *mapping,
                               uint64_t address);

/* The same for a scout, in a file or the vdso: it leaves the resolver and the profile alone. False
 * if the binary has not been looked for yet, or resolver_site() would have a problem to report. */
bool resolver_known_site(const struct mapping *mapping, uint64_t address, struct code_site *site);

/* The kernel image's mapping, if an address past its end has a name there all the same; else NULL.
 * The mapping stops short of the boot code, which stays at the root of the first CPU's
 * idle task. */
const struct mapping *resolver_kernel_beyond_mapping(struct resolver *resolver, uint64_t address);

/* `mapping` may be NULL. */
chain_id resolver_locate(struct resolver *resolver, const struct mapping *mapping, uint64_t address,
                         enum address_role role);

/* The chain of a location that is inlined into `caller`, or stands alone if that is 0. */
chain_id resolver_chain(struct resolver *resolver, location_id location, chain_id caller);

/* For an address with no file behind it: what a runtime says that it compiled there, or 0. */
chain_id resolver_locate_compiled(struct resolver *resolver, const struct mapping *mapping,
                                  struct jit_code *code, uint64_t address);

#endif
