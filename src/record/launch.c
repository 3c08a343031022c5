#include "src/record/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aggregate/base/alloc.h"

/* Returns an errno, or 0. */
static int spawn_supervisor(pid_t *pid, int control, struct invocation invocation)
{
    struct streams streams = invocation.streams;
    char *const *environment =
        invocation.environment ? (char *const *)invocation.environment : environ;
    char number[16];
    snprintf(number, sizeof number, "%d", control);
    struct text_list words = {0};
    ARRAY_PUSH(words, "ff-supervisor");
    ARRAY_PUSH(words, SUPERVISOR_ARGUMENT);
    ARRAY_PUSH(words, number);
    for (const char *const *word = invocation.words; *word; word++)
        ARRAY_PUSH(words, *word);
    ARRAY_PUSH(words, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, control, control); /* Which keeps it open. */
    posix_spawn_file_actions_adddup2(&actions, streams.out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, streams.err, STDERR_FILENO);
    if (!streams.has_input)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (invocation.directory)
        posix_spawn_file_actions_addchdir_np(&actions, invocation.directory);
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int problem = posix_spawn(pid, "/proc/self/exe", &actions, &attributes,
                              (char *const *)words.items, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(words.items);
    return problem;
}

static bool receive(const struct launch *launch, void *message, size_t size)
{
    return TEMP_FAILURE_RETRY(read(launch->control, message, size)) == (ssize_t)size;
}

bool launch_open(struct launch *launch, struct invocation invocation, struct error *err)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail(err, "cannot make a socket: %s", strerror(errno));
    *launch = (struct launch){.control = sockets[0]};
    /* If our parent ignored it, no exit status would be kept for us or for the supervisor. */
    signal(SIGCHLD, SIG_DFL);
    int problem = spawn_supervisor(&launch->supervisor, sockets[1], invocation);
    close(sockets[1]);
    if (problem) {
        close(launch->control);
        return fail(err, "cannot start /proc/self/exe to run the command: %s", strerror(problem));
    }
    if (receive(launch, &launch->command, sizeof launch->command))
        return true;
    launch_close(launch);
    return fail(err, "cannot make a process for the command");
}

void launch_order(const struct launch *launch, struct order order)
{
    send(launch->control, &order, sizeof order, MSG_NOSIGNAL);
}

bool launch_wait(const struct launch *launch, struct command_end *end, struct error *err)
{
    /* An order that came too late to be read makes the first reading fail, with ECONNRESET. */
    for (int attempt = 0; attempt < 2; attempt++)
        if (receive(launch, end, sizeof *end))
            return true;
    return fail(err, "the process that watched over the command was killed");
}

void launch_close(struct launch *launch)
{
    close(launch->control);
    TEMP_FAILURE_RETRY(waitpid(launch->supervisor, NULL, 0));
}
