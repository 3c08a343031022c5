/* What every part of the symbolizer needs to know: where to look, and whose recording this is. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_CONTEXT_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_CONTEXT_H

#include <pthread.h>

#include "src/symbolize/binaries/held_files.h"
#include "src/symbolize/elf/image.h"
#include "src/symbolize/kernel/kallsyms_files.h"
#include "src/symbolize/symbolizer.h"

struct symbol_context {
    const struct symbol_options *options;
    /* Other threads share the next three and all images. Hold this to use any of them. */
    pthread_mutex_t *cache_lock;
    struct images *images;
    struct kallsyms_files *kallsyms_files;
    struct debuginfod *debuginfod;
    struct profile *profile;
    struct collector *collector; /* Its input's facts tell of the recorded machine. */
    struct timespec written;     /* The recording ended no later than this. */
    const char *directory;       /* That holds the recording; NULL for a pipe. */
    bool monotonic_clock;        /* Its times are CLOCK_MONOTONIC's, as a jitdump's are. */
    bool live;                   /* See RECORDING_LIVE. */
    struct held_files *held_files;
};

enum origin { ORIGIN_UNSTATED, ORIGIN_HERE, ORIGIN_ELSEWHERE };

/* Whether the recording's host name and kernel release are this machine's. */
enum origin context_origin(const struct symbol_context *context);

/* Records that `candidate` did not give the module's symbols, and why. */
void context_refuse(const struct symbol_context *context, struct module *module,
                    const char *candidate, const char *verdict);

#endif
