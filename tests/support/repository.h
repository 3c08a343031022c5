/* For the tests of the commands that work on commits. */
#ifndef FLAMEFOLD_TESTS_SUPPORT_REPOSITORY_H
#define FLAMEFOLD_TESTS_SUPPORT_REPOSITORY_H

#include "tests/support/live.h"

/* Each test then runs in $HOME/repo, an empty repository, and TMPDIR is $HOME/tmp. `commit SUBJECT`
 * commits all there is. */
#define REPOSITORY_SUITE(name)                                                                     \
    TestSuite(name, .init = enter_repository, .fini = leave_scratch, .timeout = 240)

void enter_repository(void);

/* For a test of what is run, and not of how fast. */
#define ONCE " --recorder timing --runs 1 --in-turn "

/* Builds tests/programs/phases.c outside the repository, and writes a flamefold.ini whose benchmark
 * `phases` spins for the milliseconds in the file `load`. A commit with a file `broken` does not
 * build, and each build adds its commit's subject to $HOME/builds. */
void set_up_phases(int threshold);

#endif
