/* This machine's registers, as perf_event_open and ptrace give them. */
#ifndef FLAMEFOLD_RECORD_REGISTERS_H
#define FLAMEFOLD_RECORD_REGISTERS_H

#include "src/symbolize/symbolizer.h"

/* Those that unwinding needs, by perf's numbers; none where we cannot unwind. */
#if defined(__x86_64__)
#define SAMPLED_REGISTERS UINT64_C(0xff01ff)
#elif defined(__aarch64__)
#define SAMPLED_REGISTERS UINT64_C(0x1ffffffff)
#else
#define SAMPLED_REGISTERS UINT64_C(0)
#endif

struct registers {
    uint64_t values[33]; /* One for each bit of SAMPLED_REGISTERS, as in a sample. */
    size_t count;
    uint64_t pc, sp;
    bool in_waiting_call; /* In a system call in which threads usually sleep. Known on x86-64 only.
                           */
};

/* Of a thread in a ptrace stop. False if it runs 32-bit code, or with ESRCH if it has been killed.
 */
bool registers_read(int32_t tid, struct registers *registers);

/* A ptrace stop makes a few system calls fail with EINTR, epoll_wait among them, even though no
 * signal handler runs. Tells whether this thread's has, and the time limit that it has if it is
 * epoll_wait; that is 0 otherwise. */
bool registers_show_interruption(int32_t tid, uint64_t *timeout_ms);

/* Has the kernel start that call again, or has it return 0. */
void registers_undo_interruption(int32_t tid, bool has_timed_out);

#endif
