/* Where a recorded file, or its separate debug file, may be on this machine. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_CANDIDATES_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_CANDIDATES_H

#include "src/symbolize/binaries/context.h"

struct candidate {
    const char *path; /* Interned. */
    bool chosen;      /* The user pointed here. */
    bool guess;       /* One of many that rarely exist; its absence is not worth reporting. */
};

struct candidates {
    struct candidate *items;
    size_t count, capacity;
};

/* Each appends, best first. `id` may be none. */
void candidates_of_file(const struct symbol_context *context, struct span path,
                        const struct build_id *id, struct candidates *candidates);
void candidates_of_debug_file(const struct symbol_context *context, const struct build_id *id,
                              struct candidates *candidates);

/* More for a kernel module, which may have been compressed or unpacked since. */
void candidates_of_module(const struct symbol_context *context, struct span path,
                          const struct build_id *id, struct candidates *candidates);

/* For a perf map or a jitdump, which may also have been put beside the recording. */
void candidates_of_runtime_file(const struct symbol_context *context, struct span path,
                                struct candidates *candidates);

/* For a debug file that `image`, recorded as `path`, names in its .gnu_debuglink. */
void candidates_of_debug_link(const struct symbol_context *context, const struct image *image,
                              struct span path, struct span link, struct candidates *candidates);

/* A file that perf record kept for this build id: "elf", "debug", "vdso" or "kallsyms". NULL if
 * there is no id or no cache. */
const char *candidates_in_perf_cache(const struct symbol_context *context,
                                     const struct build_id *id, const char *name);

#endif
