#include "tests/support/live.h"

#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The machine is asked, and not flamefold, so that a broken recorder fails and is not skipped. */
static bool allows_perf_events(void)
{
    struct perf_event_attr attr = {
        .type = PERF_TYPE_SOFTWARE, .size = sizeof attr, .exclude_kernel = 1};
    int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
    return fd >= 0 && close(fd) == 0;
}

static bool allows_ptrace(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(pause());
    bool ok = ptrace(PTRACE_SEIZE, child, 0L, 0L) == 0;
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return ok;
}

static bool works(const char *recorder)
{
    if (strcmp(recorder, "perf") == 0)
        return run("perf record -q -N --no-bpf-event -e cpu-clock -o .probe.data true").status == 0;
    return strcmp(recorder, "ptrace") == 0 ? allows_ptrace() : allows_perf_events();
}

void need_recorder(const char *name)
{
    need_success(works(name) ? "true" : "false", text("the recorder %s cannot work here", name));
}

const char *const *working_recorders(void)
{
    static const char *const all[] = {"builtin", "ptrace", "perf"};
    static const char *found[COUNT_OF(all) + 1];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (works(all[i]))
            found[count++] = all[i];
        else
            fprintf(stderr, "[SKIP] %s: the recorder %s cannot work here\n",
                    criterion_current_test->name, all[i]);
    }
    need_success(count ? "true" : "false", "no recorder can take samples here");
    return found;
}

void build_program(const char *name, const char *flags)
{
    must_run(text("gcc -O2 -g -pthread %s \"$ROOT/tests/programs/%s.c\" -o %s", flags, name, name));
}
