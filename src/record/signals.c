#include "src/record/signals.h"

#include <errno.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "src/record/clock.h"

static sigset_t set_of(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool signals_hold(struct signals *signals, struct error *err)
{
    sigset_t ending = set_of(SIGTERM), suspending = set_of(SIGTSTP);
    sigaddset(&ending, SIGINT);
    if (!is_ignored(SIGHUP)) /* As it is under nohup. */
        sigaddset(&ending, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &ending, &signals->mask_before);
    pthread_sigmask(SIG_BLOCK, &suspending, NULL);
    signals->ending = signalfd(-1, &ending, SFD_CLOEXEC | SFD_NONBLOCK);
    signals->suspending = signalfd(-1, &suspending, SFD_CLOEXEC | SFD_NONBLOCK);
    if (signals->ending >= 0 && signals->suspending >= 0)
        return true;
    error_set(err, "cannot watch for signals: %s", strerror(errno));
    signals_release(signals);
    return false;
}

void signals_release(struct signals *signals)
{
    close(signals->ending);
    close(signals->suspending);
    pthread_sigmask(SIG_SETMASK, &signals->mask_before, NULL);
}

/* A shell makes its background jobs ignore SIGINT. That is meant for the terminal's Ctrl-C, and
 * not for one that is sent to us by name. */
int signals_take(const struct signals *signals)
{
    struct signalfd_siginfo info;
    while (read(signals->ending, &info, sizeof info) == sizeof info)
        if (info.ssi_code != SI_KERNEL || !is_ignored((int)info.ssi_signo))
            return (int)info.ssi_signo;
    return 0;
}

/* A traced command gets its own SIGTSTP only through us, so we stop a moment later than it does.
 * The signal stays pending meanwhile, so that a SIGCONT still cancels it. */
void signals_suspend(void)
{
    struct timespec moment = timespec_of(100 * NS_A_MS);
    sigset_t suspending = set_of(SIGTSTP);
    nanosleep(&moment, NULL);
    pthread_sigmask(SIG_UNBLOCK, &suspending, NULL);
    pthread_sigmask(SIG_BLOCK, &suspending, NULL);
}
