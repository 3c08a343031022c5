#include "src/record/registers.h"

#include <elf.h>
#include <errno.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>

#if defined(__x86_64__) || defined(__aarch64__)

static bool get(int32_t tid, struct user_regs_struct *set)
{
    struct iovec room = {set, sizeof *set};
    errno = 0;
    return ptrace(PTRACE_GETREGSET, tid, NT_PRSTATUS, &room) == 0 && room.iov_len == sizeof *set;
}

#endif
#if defined(__x86_64__)

/* The kernel's own code for "restart, unless a handler runs; then it is EINTR". */
enum { RESTART_UNLESS_HANDLED = -514 };

static bool is_waiting_call(unsigned long long number)
{
    static const unsigned calls[] = {
        SYS_read,     SYS_readv,      SYS_recvfrom,      SYS_recvmsg,   SYS_accept,
        SYS_accept4,  SYS_futex,      SYS_poll,          SYS_ppoll,     SYS_select,
        SYS_pselect6, SYS_epoll_wait, SYS_epoll_pwait,   SYS_nanosleep, SYS_clock_nanosleep,
        SYS_wait4,    SYS_waitid,     SYS_io_uring_enter};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (number == calls[i])
            return true;
    return false;
}

bool registers_read(int32_t tid, struct registers *registers)
{
    struct user_regs_struct set;
    if (!get(tid, &set))
        return false;
    *registers = (struct registers){.values = {set.rax, set.rbx, set.rcx, set.rdx, set.rsi, set.rdi,
                                               set.rbp, set.rsp, set.rip, set.r8, set.r9, set.r10,
                                               set.r11, set.r12, set.r13, set.r14, set.r15},
                                    .count = (size_t)__builtin_popcountll(SAMPLED_REGISTERS),
                                    .pc = set.rip,
                                    .sp = set.rsp,
                                    .in_waiting_call = is_waiting_call(set.orig_rax)};
    return true;
}

bool registers_show_interruption(int32_t tid, uint64_t *timeout_ms)
{
    struct user_regs_struct set;
    /* An interrupted close() has closed its descriptor all the same. A second stop can come before
     * a call has started again. */
    if (!get(tid, &set) || (long long)set.orig_rax < 0 || set.orig_rax == SYS_close ||
        ((long long)set.rax != -EINTR && (long long)set.rax != RESTART_UNLESS_HANDLED))
        return false;
    bool is_epoll = set.orig_rax == SYS_epoll_wait || set.orig_rax == SYS_epoll_pwait;
    *timeout_ms = is_epoll && (int)set.r10 > 0 ? (uint32_t)set.r10 : 0;
    return true;
}

void registers_undo_interruption(int32_t tid, bool has_timed_out)
{
    ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, rax),
           has_timed_out ? 0L : (long)RESTART_UNLESS_HANDLED);
}

#else

bool registers_read(int32_t tid, struct registers *registers)
{
#if defined(__aarch64__)
    struct user_regs_struct set;
    if (!get(tid, &set))
        return false;
    *registers =
        (struct registers){.count = COUNT_OF(registers->values), .pc = set.pc, .sp = set.sp};
    memcpy(registers->values, set.regs, sizeof set.regs);
    registers->values[COUNT_OF(set.regs)] = set.sp;
    registers->values[COUNT_OF(set.regs) + 1] = set.pc;
    return true;
#else
    (void)tid, (void)registers;
    return false;
#endif
}

/* On arm64 the result has replaced the call's first argument by the time of the stop. */
bool registers_show_interruption(int32_t tid, uint64_t *timeout_ms)
{
    (void)tid;
    *timeout_ms = 0;
    return false;
}

void registers_undo_interruption(int32_t tid, bool has_timed_out)
{
    (void)tid, (void)has_timed_out;
}

#endif
