/* What the user should know of a run that we recorded, in terms of our own options. */
#ifndef FLAMEFOLD_RECORD_REVIEW_H
#define FLAMEFOLD_RECORD_REVIEW_H

#include "src/record/recorder.h"

/* The samples of `event` whose outermost callers are missing, if they are enough to matter; else 0.
 * Every exec cuts a few stacks, whatever their size. */
uint64_t review_truncated(const struct profile *run, const struct event *event);

/* Whether enough records were lost to matter. */
bool review_lost_many(const struct profile *run);

/* Sets the input's blind spots that follow from its event, and adds notes. */
void review_run(struct profile *run, const struct sampling *sampling, size_t stack_bytes);

#endif
