/* Starts the user's command under a supervisor, and gives that its orders. */
#ifndef FLAMEFOLD_RECORD_LAUNCH_H
#define FLAMEFOLD_RECORD_LAUNCH_H

#include <sys/types.h>

#include "aggregate/base/error.h"
#include "src/record/supervisor.h"

/* Which of our descriptors a command gets. */
struct streams {
    bool has_input; /* Else its stdin is empty. */
    int out, err;
};

struct launch {
    pid_t supervisor, command;
    int control; /* Becomes readable when the command has ended. */
};

/* What to start. Both lists end in NULL. */
struct invocation {
    const char *const *words;
    const char *const *environment; /* NULL for ours, as with the directory. */
    const char *directory;
    struct streams streams;
};

/* The command's process then exists, but waits for ORDER_START. */
bool launch_open(struct launch *launch, struct invocation invocation, struct error *err);

void launch_order(const struct launch *launch, struct order order);

/* Waits until the command and all its descendants are gone. */
bool launch_wait(const struct launch *launch, struct command_end *end, struct error *err);

/* Kills whatever is still there. */
void launch_close(struct launch *launch);

#endif
