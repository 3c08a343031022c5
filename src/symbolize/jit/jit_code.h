/* Names for the code that a runtime compiled in one process: from its jitdump, which knows when an
 * address was reused, or from its perf-PID.map, where later lines win. */
#ifndef FLAMEFOLD_SYMBOLIZE_JIT_JIT_CODE_H
#define FLAMEFOLD_SYMBOLIZE_JIT_JIT_CODE_H

#include "src/symbolize/binaries/context.h"
#include "src/symbolize/processes/maps.h"

/* Set `pid`, and leave the rest zero. */
struct jit_code {
    int32_t pid;
    const char *dump_path;  /* Interned; as recorded. NULL unless the process mapped a jitdump. */
    uint32_t number, epoch; /* For late_names.c: from 1 in an input, and of its last sample. */

    bool dump_searched, map_searched;
    struct module *module; /* NULL if no file was found. */
    struct mapped_file file;
    struct map_allocator allocator;
    struct map_table table; /* A mapping's offset indexes `names`. */
    ARRAY(struct span) names;

    struct span unread; /* The jitdump's records whose time has not come. */
    bool swapped;
    struct flat_table
        by_index; /* From the runtime's number for some code to 1 + its name's index. */
};

/* Takes in what was compiled up to `time`. True if an address has changed its name. */
bool jit_code_advance(struct jit_code *code, const struct symbol_context *context, uint64_t time);

/* Empty if there is no name. Looks for the files on first use, and reports to `anonymous`, the
 * module that the address is otherwise shown as, where it looked in vain. */
struct span jit_code_name(struct jit_code *code, const struct symbol_context *context,
                          struct module *anonymous, uint64_t address);

/* Whether an address that has no name now may get one later. */
static inline bool jit_code_is_growing(const struct jit_code *code)
{
    return code->unread.size > 0;
}

bool jit_is_dump_path(struct span path);
void jit_code_free(struct jit_code *code);

#endif
