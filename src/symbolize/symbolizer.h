/* The symbolizer takes the records of one input, and adds its samples to the profile as stacks of
 * named locations. This is the only header of src/symbolize that other folders include. */
#ifndef FLAMEFOLD_SYMBOLIZE_SYMBOLIZER_H
#define FLAMEFOLD_SYMBOLIZE_SYMBOLIZER_H

#include <time.h>

#include "aggregate/base/id_list.h"
#include "src/symbolize/records.h"

/* The binaries and lists of kernel symbols that have been opened, and what was read from them. One
 * serves all the inputs of a process, so that no file is read twice unless it has changed.
 * Symbolizers on several threads may share it. */
struct symbol_cache *symbol_cache_new(void);
void symbol_cache_free(struct symbol_cache *cache);

/* How a request to a debuginfod server is getting on. */
struct download {
    const char *module;
    uint64_t done, size; /* In bytes; 0 while they are not known. */
    unsigned seconds;
};

struct symbol_options {
    struct symbol_cache *cache; /* Must be set. The rest may be zero. */
    const char *symfs;          /* Stands in for the recorded machine's root directory. */
    struct text_list symbol_dirs;
    const char *kallsyms, *vmlinux, *proguard;
    bool art_frames;
    bool no_debuginfod; /* Else the servers in $DEBUGINFOD_URLS are asked for what is missing. */
    void (*show_download)(const struct download *download); /* At its start, then each second. */
};

/* `written` is a time by which the recording had ended. `directory` is the one that holds it, or
 * NULL for a pipe. All arguments must last until symbolizer_finish().
 *
 * If the cache has very many files open, this waits for its other symbolizers to finish. So a
 * thread that needs several must make them all before it applies a sample. */
struct symbolizer *symbolizer_new(struct collector *collector, const struct symbol_options *options,
                                  struct timespec written, const char *directory);

void symbolizer_apply(struct symbolizer *symbolizer, const struct record *record);

/* For an input that lists build ids by path: call it with each RECORD_MMAP before that is applied,
 * until it returns true. Then all of the input's mappings must be announced as RECORD_FUTURE_MMAP.
 * It is false for a file that is still at its path on this machine, and so was not replaced. */
bool symbolizer_needs_future_mmaps(struct symbolizer *symbolizer, const struct record *mmap);

/* A scout unwinds the copied stacks of samples before their turn, against the mappings as they are
 * now. Its work is dropped if those have changed by then, so no result depends on it. */
struct scout *scout_new(struct symbolizer *symbolizer);
void scout_free(struct scout *scout);

/* Returns the sample's `unwound`, or NULL. Several scouts may do this at once, while nothing else
 * uses the symbolizer. */
const struct unwound_stack *scout_unwind(struct scout *scout, const struct record *sample);

/* Frees what scout_unwind() returned, and hands the rules that it read to the symbolizer. */
void scout_return(struct scout *scout);

/* For an input that gives each address's mapping itself: the frames there, innermost first. They
 * last until the next call. */
struct frame_span symbolizer_locate(struct symbolizer *symbolizer,
                                    const struct mmap_record *mapping, uint64_t address);

/* If the build ids so far name the running kernel, starts to read its symbols beside the first
 * samples. Not for a recording by simpleperf. */
void symbolizer_preload(struct symbolizer *symbolizer);

/* Appends the id of every process that a record so far has told of. */
void symbolizer_list_pids(const struct symbolizer *symbolizer, struct id_list *pids);

/* Adds what was held back, reports on the input's health, and frees the symbolizer. */
void symbolizer_finish(struct symbolizer *symbolizer);

/* Restores Java names by the options' ProGuard mapping, if they have one. Call it once, when all
 * the profile's inputs are read. */
bool symbolizer_restore_names(struct profile *profile, const struct symbol_options *options,
                              struct error *err);

#endif
