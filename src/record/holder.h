/* Opens the files that name a process's code while it lives: what it maps, and its perf map. They
 * may be deleted or rebuilt before the run ends, or lie in a container that ends with it. */
#ifndef FLAMEFOLD_RECORD_HOLDER_H
#define FLAMEFOLD_RECORD_HOLDER_H

#include "src/record/backlog.h"

/* To begin, set the first two fields and leave the rest zero. */
struct holder {
    struct backlog *backlog; /* Gets a RECORD_HELD_FILE for each. */
    struct id_list *fds;     /* Gets their descriptors, to be closed once the symbolizer is done. */
    struct registry paths, files;
    ARRAY(struct compiler) compilers; /* The processes that have code in anonymous memory. */
};

/* Call it before the RECORD_MMAP itself goes into the backlog. */
void holder_see_mapping(struct holder *holder, const struct record *record);

/* A runtime makes its perf map when it pleases, so call this now and then. */
void holder_seek_perf_maps(struct holder *holder);

void holder_free(struct holder *holder);

#endif
