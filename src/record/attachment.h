/* The measures of a process that we did not start, and of its descendants, over a stretch of time.
 */
#ifndef FLAMEFOLD_RECORD_ATTACHMENT_H
#define FLAMEFOLD_RECORD_ATTACHMENT_H

#include "aggregate/base/buffer.h"
#include "aggregate/base/id_list.h"
#include "aggregate/model/measures.h"

struct attachment {
    struct id_list pids; /* The process, then its descendants when it was opened. */
    struct buffer command;
    uint64_t started, cpu_ns_before;
    struct measures measures; /* Up to the last update. */
};

/* Fails if there is no such process. attachment_close() is needed either way. */
bool attachment_open(struct attachment *attachment, int32_t pid, struct error *err);
void attachment_close(struct attachment *attachment);

void attachment_start(struct attachment *attachment);

/* Brings the measures up to date, and returns whether the process still runs. Its figures vanish
 * with it, so call this often. Only `thoroughly` looks for new descendants, which takes longer. */
bool attachment_update(struct attachment *attachment, bool thoroughly);

#endif
