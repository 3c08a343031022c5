/* Finds how much work a command says that it did, in its output, which is passed on meanwhile. */
#ifndef FLAMEFOLD_RECORD_WORK_H
#define FLAMEFOLD_RECORD_WORK_H

#include <regex.h>

#include "aggregate/base/buffer.h"

/* The command's stdout or stderr. */
struct relay {
    int from, to;
    int command_end;    /* The other end of `from`, for the command to write to. */
    struct buffer line; /* The part of one that has come so far. */
};

enum { RELAYS = 2 };

struct work {
    regex_t pattern;
    struct relay relays[RELAYS];
    bool has_match;
    struct buffer match; /* The last one's first group, or all of it if it has none. */
};

/* Output is passed on to `out` and `errors`. Only on success is work_close() needed. */
bool work_open(struct work *work, const char *expression, int out, int errors, struct error *err);
void work_close(struct work *work);

/* Passes on some of what has come, without waiting for more. Returns whether there was any. */
bool work_relay(struct work *work, struct relay *relay);

/* Once the command has ended: takes the rest of its output. Fails if that had no match, or if the
 * last match is not a number above 0. */
bool work_finish(struct work *work, double *amount, struct error *err);

#endif
