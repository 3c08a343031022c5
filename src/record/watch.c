#include "src/record/watch.h"

#include <poll.h>

#include "src/record/clock.h"

enum { FD_ENDING, FD_SUSPENDING, FD_RECORDER, FD_COMMAND, FD_RELAYS, FDS = FD_RELAYS + RELAYS };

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

/* Waits, does what is the same for every run, and leaves the rest in `fds`. */
static void wait_once(struct watch *watch, int command, int timeout_ms, struct pollfd fds[FDS])
{
    fds[FD_ENDING] = (struct pollfd){watch->signals->ending, POLLIN, 0};
    /* An attached process would not stop with us, but would hang at its next ptrace stop. So there
     * Ctrl-Z waits until the recording is over. */
    fds[FD_SUSPENDING] = (struct pollfd){command < 0 ? -1 : watch->signals->suspending, POLLIN, 0};
    fds[FD_RECORDER] = (struct pollfd){watch->recording->early_end, POLLIN, 0};
    fds[FD_COMMAND] = (struct pollfd){command, POLLIN, 0};
    for (size_t i = 0; i < RELAYS; i++)
        fds[FD_RELAYS + i] =
            (struct pollfd){watch->work ? watch->work->relays[i].from : -1, POLLIN, 0};
    poll(fds, FDS, timeout_ms);
    for (size_t i = 0; i < RELAYS; i++)
        if (fds[FD_RELAYS + i].revents)
            work_relay(watch->work, &watch->work->relays[i]);
    if (fds[FD_SUSPENDING].revents)
        signals_suspend();
    if (fds[FD_RECORDER].revents)
        watch->recording->early_end = -1;
}

void watch_command(struct watch *watch, const struct launch *launch, bool is_interactive)
{
    struct pollfd fds[FDS];
    do {
        wait_once(watch, launch->control, -1, fds);
        int number = watch_take_signals(watch);
        if (number)
            launch_order(launch,
                         (struct order){is_interactive ? ORDER_INTERRUPT : ORDER_END, number, 0});
        if (fds[FD_RECORDER].revents && watch->recording->has_failed(watch->recording))
            launch_order(launch, (struct order){ORDER_END, SIGTERM, 0});
    } while (!fds[FD_COMMAND].revents);
}

void watch_process(struct watch *watch, struct attachment *attachment, uint64_t duration_ns)
{
    struct pollfd fds[FDS];
    attachment_start(attachment);
    uint64_t end = duration_ns ? attachment->started + duration_ns : NEVER;
    do
        wait_once(watch, -1, ms_until(end, UPDATE_MS), fds);
    while (!watch_take_signals(watch) && !fds[FD_RECORDER].revents && monotonic_ns() < end &&
           attachment_update(attachment, false));
    attachment_update(attachment, true);
}
