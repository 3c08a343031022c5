#include "src/record/watch.h"

#include <limits.h>
#include <poll.h>

#include "src/record/clock.h"

/* The descriptors of one run, and those of all. */
enum { FD_RECORDER, FD_COMMAND, FD_RELAYS, FDS_OF_A_RUN = FD_RELAYS + RELAYS };
enum { FD_ENDING, FD_SUSPENDING, FD_RUNS, MOST_FDS = FD_RUNS + MOST_AT_ONCE * FDS_OF_A_RUN };

/* How often an attached process is looked at. */
enum { UPDATE_MS = 100 };

int watch_take_signals(struct watch *watch)
{
    int last = 0;
    for (int number; (number = signals_take(watch->signals)); last = number)
        if (!watch->signal || watch->signal == SIGINT)
            watch->signal = number;
    return last;
}

static void list_fds(const struct watched_run *run, struct pollfd *fds)
{
    bool is_running = run->launch && !run->has_ended;
    fds[FD_RECORDER] = (struct pollfd){run->recording->early_end, POLLIN, 0};
    fds[FD_COMMAND] = (struct pollfd){is_running ? run->launch->control : -1, POLLIN, 0};
    for (size_t i = 0; i < RELAYS; i++)
        fds[FD_RELAYS + i] = (struct pollfd){run->work ? run->work->relays[i].from : -1, POLLIN, 0};
}

static void attend_to(struct watched_run *run, const struct pollfd *fds)
{
    for (size_t i = 0; i < RELAYS; i++)
        if (fds[FD_RELAYS + i].revents)
            work_relay(run->work, &run->work->relays[i]);
    if (fds[FD_COMMAND].revents)
        run->has_ended = true;
    if (!fds[FD_RECORDER].revents)
        return;
    run->recording->early_end = -1;
    if (!run->launch)
        run->has_ended = true;
    else if (run->recording->has_failed(run->recording))
        launch_order(run->launch, (struct order){ORDER_END, SIGTERM, 0});
}

/* Returns whether any run goes on. */
static bool wait_once(struct watch *watch, int timeout_ms)
{
    /* An attached process would not stop with us, but would hang at its next ptrace stop. So there
     * Ctrl-Z waits until the recording is over. */
    int suspending = watch->runs[0].launch ? watch->signals->suspending : -1;
    struct pollfd fds[MOST_FDS] = {{watch->signals->ending, POLLIN, 0}, {suspending, POLLIN, 0}};
    for (size_t i = 0; i < watch->count; i++)
        list_fds(&watch->runs[i], &fds[FD_RUNS + i * FDS_OF_A_RUN]);
    poll(fds, FD_RUNS + watch->count * FDS_OF_A_RUN, timeout_ms);
    bool goes_on = false;
    for (size_t i = 0; i < watch->count; i++) {
        attend_to(&watch->runs[i], &fds[FD_RUNS + i * FDS_OF_A_RUN]);
        goes_on |= !watch->runs[i].has_ended;
    }
    if (fds[FD_SUSPENDING].revents)
        signals_suspend();
    return goes_on;
}

void watch_commands(struct watch *watch, bool is_interactive)
{
    for (bool goes_on = true; goes_on;) {
        if (watch->count == 1)
            queueing_update(&watch->queueing, watch->runs[0].launch->command);
        goes_on =
            wait_once(watch, watch->count == 1 ? ms_until(watch->queueing.next_look, INT_MAX) : -1);
        int number = watch_take_signals(watch);
        for (size_t i = 0; number && i < watch->count; i++)
            launch_order(watch->runs[i].launch,
                         (struct order){is_interactive ? ORDER_INTERRUPT : ORDER_END, number, 0});
    }
}

void watch_process(struct watch *watch, struct attachment *attachment, uint64_t duration_ns)
{
    attachment_start(attachment);
    uint64_t end = duration_ns ? attachment->started + duration_ns : NEVER;
    while (wait_once(watch, ms_until(end, UPDATE_MS)) && !watch_take_signals(watch) &&
           monotonic_ns() < end && attachment_update(attachment, false))
        continue;
    attachment_update(attachment, true);
}
