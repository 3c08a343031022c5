/* Usage: terminal KEYS COMMAND... Runs the command on a terminal of its own, and types the keys
 * once it has printed "ready". Prints all its output, and exits as it does. */
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static char output[1 << 16];
    int terminal, status, has_typed = 0;
    pid_t child = argc > 2 ? forkpty(&terminal, NULL, NULL, NULL) : -1;
    if (child < 0)
        return 126;
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        signal(SIGTSTP, SIG_DFL);
        execvp(argv[2], argv + 2);
        return 126;
    }
    size_t size = 0;
    for (ssize_t got; (got = read(terminal, output + size, sizeof output - 1 - size)) > 0;) {
        size += (size_t)got;
        if (!has_typed && strstr(output, "ready"))
            has_typed = write(terminal, argv[1], strlen(argv[1])) > 0;
    }
    fputs(output, stdout);
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
