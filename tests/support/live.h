/* For the tests of our own recorders, which run real programs. */
#ifndef FLAMEFOLD_TESTS_SUPPORT_LIVE_H
#define FLAMEFOLD_TESTS_SUPPORT_LIVE_H

#include "tests/support/shell.h"

/* Those that take samples and work here, for a loop over them; the list ends in NULL. Each that
 * does not work is reported, and if none does the test is skipped. */
const char *const *working_recorders(void);
void need_recorder(const char *name);

/* Builds tests/programs/NAME.c as ./NAME. */
void build_program(const char *name, const char *flags);

/* Shell functions for a command to start with. `await CONDITION` waits until that succeeds, and
 * `gone PID` tells whether a process has ended. */
#define LIVE_FUNCTIONS                                                                             \
    "await() { for _ in $(seq 6000); do eval \"$1\" && return; sleep 0.02; done; echo \"never: "   \
    "$1\" >&2; exit 99; };"                                                                        \
    "gone() { ! grep -qs '^State:.[^Z]' /proc/$1/status; };"

#endif
