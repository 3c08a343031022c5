/* The small process that stands between flamefold and the user's command. It is this same program,
 * started again, and it is there for three reasons:
 *
 * - A process inherits its parent's peak memory, and ours can be larger than the command's.
 * - It adopts the command's orphans, so their CPU time counts and none of them is left running.
 * - It outlives a SIGKILL to flamefold just long enough to end the command.
 *
 * It talks over a socket of packets. It sends the pid of the command, which waits before its exec;
 * takes orders; and sends a struct command_end once the command and all its descendants are gone.
 */
#ifndef FLAMEFOLD_RECORD_SUPERVISOR_H
#define FLAMEFOLD_RECORD_SUPERVISOR_H

#include <stdbool.h>

#include "aggregate/model/measures.h"

/* As the first argument of the program. The socket's number and the command follow. */
#define SUPERVISOR_ARGUMENT "--supervise"

enum order_kind {
    ORDER_START,
    ORDER_END, /* Passes on a signal, and kills what is left after a while. */
    /* The same for SIGINT, unless the command has had it already, as it has after Ctrl-C. */
    ORDER_INTERRUPT,
};

struct order {
    enum order_kind kind;
    int signal;
    uint64_t timeout_ns; /* With ORDER_START; 0 for none. */
};

struct command_end {
    int status;     /* As from wait(). */
    int exec_errno; /* Not 0 if it could not be started. */
    bool timed_out;
    unsigned left_running; /* Processes that outlasted the command, and were ended. */
    struct measures measures;
};

/* `arguments` are those after SUPERVISOR_ARGUMENT. */
_Noreturn void supervisor_main(char *const *arguments);

#endif
