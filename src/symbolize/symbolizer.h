/* The symbolizer takes the records of one input, and adds its samples to the profile as stacks of
 * named locations. This is the only header of src/symbolize that other folders include. */
#ifndef FLAMEFOLD_SYMBOLIZE_SYMBOLIZER_H
#define FLAMEFOLD_SYMBOLIZE_SYMBOLIZER_H

#include <time.h>

#include "src/symbolize/records.h"

/* The binaries and lists of kernel symbols that have been opened, and what was read from them. One
 * serves all the inputs of a process, so that no file is read twice unless it has changed. */
struct symbol_cache *symbol_cache_new(void);
void symbol_cache_free(struct symbol_cache *cache);

struct symbol_options {
    struct symbol_cache *cache; /* Must be set. The rest may be zero. */
    const char *symfs;          /* Stands in for the recorded machine's root directory. */
    struct text_list symbol_dirs;
    const char *kallsyms, *vmlinux, *proguard;
    bool art_frames;
};

/* `written` is a time by which the recording had ended. `directory` is the one that holds it, or
 * NULL for a pipe. All arguments must last until symbolizer_finish(). */
struct symbolizer *symbolizer_new(struct collector *collector, const struct symbol_options *options,
                                  struct timespec written, const char *directory);

void symbolizer_apply(struct symbolizer *symbolizer, const struct record *record);

/* Starts to read the symbols of what the build ids so far name, where another thread can help. It
 * changes no result. */
void symbolizer_preload(struct symbolizer *symbolizer);

/* Adds what was held back, reports on the input's health, and frees the symbolizer. */
void symbolizer_finish(struct symbolizer *symbolizer);

/* Restores Java names by the options' ProGuard mapping, if they have one. Call it once, when all
 * the profile's inputs are read. */
bool symbolizer_restore_names(struct profile *profile, const struct symbol_options *options,
                              struct error *err);

#endif
