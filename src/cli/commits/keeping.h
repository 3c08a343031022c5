/* `compare --keep`: a suite's measurements, stored in git notes for `history`. */
#ifndef FLAMEFOLD_CLI_COMMITS_KEEPING_H
#define FLAMEFOLD_CLI_COMMITS_KEEPING_H

#include "aggregate/commits/suite.h"
#include "src/git/git.h"

/* Fails if a result of these commits could have no place in a history. */
bool keeping_check(const struct git *git, const struct suite *suite, struct error *err);

/* Adds a line for each benchmark that was compared to the note of the head. */
bool keeping_store(const struct git *git, const struct suite *suite, struct error *err);

#endif
