/* Gathers bytes that must be read again later: in memory while they are few, then in an unlinked
 * file under $TMPDIR. All zeros is an empty spool. */
#ifndef FLAMEFOLD_INPUT_SPOOL_H
#define FLAMEFOLD_INPUT_SPOOL_H

#include <stdio.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/mapped_file.h"
#include "aggregate/base/task.h"

struct spool {
    bool may_use_thread; /* The spool must then not move. */
    struct buffer pending;
    bool has_overflowed;
    struct task_thread writer; /* While it runs, the rest is its own. */
    struct buffer leaving;
    FILE *overflow;
    int problem; /* The errno of the first write that failed; spool_finish() reports it. */
};

void spool_add(struct spool *spool, const void *bytes, size_t size);

/* Both end the spool's life. */
bool spool_finish(struct spool *spool, struct mapped_file *contents, struct error *err);
void spool_discard(struct spool *spool);

#endif
