/* Names for the code that a runtime compiled in one process: from its jitdump, which knows when an
 * address was reused, or from its perf-PID.map, where later lines win. */
#ifndef FLAMEFOLD_SYMBOLIZE_JIT_JIT_CODE_H
#define FLAMEFOLD_SYMBOLIZE_JIT_JIT_CODE_H

#include "src/symbolize/binaries/context.h"
#include "src/symbolize/processes/maps.h"

/* What a process has from the one that forked it. */
struct inherited_code {
    struct jit_code *code; /* NULL if there is nothing. */
    struct map_table maps; /* As they were then. */
    uint64_t time;
};

struct code_name {
    struct span text;
    uint64_t since; /* 0 where that is not known. */
};

/* Set the first three, and leave the rest zero. */
struct jit_code {
    int32_t pid;
    /* 0 outside a container, NO_ID if it is not known, and else the likely pid inside. */
    int32_t inner_pid;
    struct inherited_code inherited;
    const char *dump_path;  /* Interned; as recorded. NULL unless the process mapped a jitdump. */
    uint32_t number, epoch; /* For late_names.c: from 1 in an input, and of its last sample. */

    bool dump_searched, map_searched;
    struct module *module; /* NULL if no file was found. */
    const char *path;      /* Of that file. */
    struct mapped_file file;
    struct map_allocator allocator;
    struct map_table table; /* A mapping's offset indexes `names`. */
    ARRAY(struct code_name) names;

    struct span unread; /* The jitdump's records whose time has not come. */
    bool swapped;
    struct flat_table
        by_index; /* From the runtime's number for some code to 1 + its name's index. */
};

/* Takes in what was compiled up to `time`. True if an address has changed its name. */
bool jit_code_advance(struct jit_code *code, const struct symbol_context *context, uint64_t time);

/* The name for an address in an anonymous mapping, or an empty one. Looks for the files on first
 * use, and reports to the mapping's module where it looked in vain. Sets `*module` to the name's.
 */
struct span jit_code_name(struct jit_code *code, const struct symbol_context *context,
                          const struct mapping *mapping, uint64_t address, struct module **module);

/* Whether an address that has no name now may get one later. */
static inline bool jit_code_is_growing(const struct jit_code *code)
{
    return code->unread.size > 0;
}

bool jit_is_dump_path(struct span path);
void jit_code_free(struct jit_code *code);

#endif
