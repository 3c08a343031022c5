/* Whole-program tests. Each runs shell commands in a scratch directory of its own, which is also
 * $HOME. There `flamefold` is the program under test and $ROOT the top of the checkout.
 *
 * The shell is bash with pipefail. So do not end a pipeline in `head` or `grep -q`: they stop
 * reading early, and the writer then dies of SIGPIPE by chance. `sed -n 1p` reads to the end. */
#ifndef FLAMEFOLD_TESTS_SUPPORT_SHELL_H
#define FLAMEFOLD_TESTS_SUPPORT_SHELL_H

#include <criterion/criterion.h>
#include <string.h>

#include "aggregate/base/alloc.h"
#include "aggregate/base/buffer.h"

/* The texts last until the test ends. */
struct outcome {
    int status;
    const char *out, *err;
};

#define SHELL_SUITE(name)                                                                          \
    TestSuite(name, .init = enter_scratch, .fini = leave_scratch, .timeout = 240)

void enter_scratch(void);
void leave_scratch(void);

PRINTF_LIKE(1) const char *text(const char *format, ...);
struct outcome run(const char *command);

/* Fails the test unless the command succeeds, and returns what it printed. */
const char *must_run(const char *command);

void write_file(const char *path, const char *contents);
void write_bytes(const char *path, struct span bytes);
struct span read_bytes(const char *path);

/* Writes an input with these stacks, given as lines of "thread/tid;frame;frame weight". A frame is
 * "name" or "name@path"; the name "?" has no symbol. */
void write_stacks(const char *path, const char *stacks);

/* Writes a pprof file from protobuf's text format, with the field names of
 * render/store/pprof.proto. `strings` are its strings from index 1 on, with '|' between them. */
void write_pprof(const char *path, const char *strings, const char *message);

/* Skip the test, visibly, where it cannot run. */
void need_success(const char *command, const char *reason);
void need_program(const char *name);
void need_perf(void);

/* What perf needs beside -g or --call-graph. A new kernel refuses an ordinary user the kernel's
 * part of a stack, and an old perf does not go on without it. */
const char *perf_stack_option(void);

void assert_contains(const char *haystack, const char *needle);
void assert_lacks(const char *haystack, const char *needle);

/* The command succeeds and prints exactly this. Returns what it wrote to stderr. */
const char *expect_output(const char *command, const char *expected);

/* The command exits 2, with nothing on stdout and one line on stderr that holds `message`. */
void expect_refusal(const char *command, const char *message);

#endif
