/* From a mapping and an address to frames. It keeps an input's binaries, and works out each
 * distinct place in one of them once. */
#ifndef FLAMEFOLD_SYMBOLIZE_RESOLVER_H
#define FLAMEFOLD_SYMBOLIZE_RESOLVER_H

#include "src/symbolize/kernel.h"

typedef uint32_t location_id; /* 0 is none. */

/* What is at an address: a frame, and the one that it is inlined into, if it is. */
struct location {
    frame_id frame;
    location_id caller;
};

struct resolver {
    struct symbol_context context;
    struct registry binaries, build_ids, embedded;
    struct kernel kernel;
    ARRAY(struct location) locations;
    struct flat_table plain_locations; /* From a frame to its location with no caller. */
    bool input_has_mappings;
};

void resolver_init(struct resolver *resolver, const struct symbol_context *context);
void resolver_free(struct resolver *resolver);

struct binary *resolver_binary(struct resolver *resolver, const struct record *record);

/* Tells the build id of a path. It counts for binaries in which no sample has landed yet. */
void resolver_set_build_id(struct resolver *resolver, struct span path, enum cpu_mode mode,
                           const struct build_id *id);

/* The entry for a path's embedded symbols, to be filled in and finished before the samples. */
struct embedded_file *resolver_embed(struct resolver *resolver, struct span path);

/* `mapping` may be NULL. A return address is looked up one byte back, inside its call. */
location_id resolver_locate(struct resolver *resolver, const struct mapping *mapping, int32_t pid,
                            uint64_t address, bool is_return);

/* Gives each binary a module in the profile, even if no sample landed in it. */
void resolver_list_modules(struct resolver *resolver);

#endif
