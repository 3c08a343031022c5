/* The signals that end or suspend us, held back during a run so that they can be taken in order.
 * Threads that are started meanwhile hold them back too. */
#ifndef FLAMEFOLD_RECORD_SIGNALS_H
#define FLAMEFOLD_RECORD_SIGNALS_H

#include <signal.h>

#include "aggregate/base/error.h"

struct signals {
    int ending;     /* Readable on SIGINT, SIGTERM or SIGHUP. */
    int suspending; /* Readable on SIGTSTP. */
    sigset_t mask_before;
};

/* Only on success is signals_release() needed. */
bool signals_hold(struct signals *signals, struct error *err);
void signals_release(struct signals *signals);

/* The next signal that should end the run, or 0. */
int signals_take(const struct signals *signals);

/* Lets a SIGTSTP act, and returns when we are continued. */
void signals_suspend(void);

#endif
