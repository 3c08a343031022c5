#include "src/git/git.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* These would run the user's programs, leave files in the user's repository, or make a checkout
 * other than the commit. */
static const char *const OVERRIDES[] = {
    "core.hooksPath=/dev/null",  "core.fsmonitor=",         "core.splitIndex=false",
    "core.sparseCheckout=false", "submodule.recurse=false", "core.safecrlf=false",
    "log.showSignature=false",   "color.ui=never",          "gc.auto=0",
};

static void push_all(struct text_list *list, const char *const *words)
{
    while (words && *words)
        ARRAY_PUSH(*list, *words++);
}

static struct text_list command_of(const struct git *git, const char *const *arguments)
{
    struct text_list words = {0};
    push_all(&words, WORDS("git", "--no-optional-locks", "-C", git->work_tree));
    if (git->git_directory)
        push_all(&words, WORDS("--git-dir", git->git_directory, "--work-tree", git->work_tree));
    for (size_t i = 0; i < COUNT_OF(OVERRIDES); i++)
        push_all(&words, WORDS("-c", OVERRIDES[i]));
    push_all(&words, arguments);
    ARRAY_PUSH(words, NULL);
    return words;
}

/* `streams` become its stdin, stdout and stderr. Returns an errno, or 0. */
static int spawn(const struct git *git, struct git_call call, const int *streams, pid_t *pid)
{
    struct text_list words = command_of(git, call.arguments), environment = {0};
    push_all(&environment, call.environment);
    push_all(&environment, (const char *const *)environ);
    ARRAY_PUSH(environment, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    /* If our parent ignored it, no exit status would be kept for us. */
    signal(SIGCHLD, SIG_DFL);
    int problem = posix_spawnp(pid, "git", &actions, &attributes, (char *const *)words.items,
                               (char *const *)environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(words.items);
    free(environment.items);
    return problem;
}

/* False if it is interrupted before the end. */
static bool read_to_end(int fd, int interrupt, struct buffer *out)
{
    for (;;) {
        struct pollfd fds[] = {{fd, POLLIN, 0}, {interrupt, POLLIN, 0}};
        TEMP_FAILURE_RETRY(poll(fds, COUNT_OF(fds), -1));
        if (fds[1].revents)
            return false;
        char block[1 << 16];
        ssize_t size = read(fd, block, sizeof block);
        if (size <= 0)
            return true;
        if (out)
            buffer_add(out, block, (size_t)size);
    }
}

/* git gives the cause on its first line that is no warning or hint. */
static bool fail_as_git(struct git_call call, int complaints, struct error *err)
{
    struct buffer said = {0};
    lseek(complaints, 0, SEEK_SET);
    read_to_end(complaints, -1, &said);
    struct span rest = buffer_span(&said), cause = span_of("it failed");
    while (rest.size) {
        cause = span_trim(span_split(&rest, '\n'));
        if (span_take(&cause, "fatal: ") || span_take(&cause, "error: "))
            break;
    }
    error_set(err, "git %s: %.*s", call.arguments[0], (int)cause.size, cause.at);
    buffer_free(&said);
    return false;
}

static bool wait_for(pid_t pid, bool is_interrupted)
{
    int status = 0;
    if (is_interrupted)
        kill(pid, SIGTERM);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status == 0 && !is_interrupted;
}

/* Its stdin and stderr are files, so that neither it nor we can block on a full pipe. */
bool git_call(const struct git *git, struct git_call call, struct buffer *out, struct error *err)
{
    int input = memfd_create("input", MFD_CLOEXEC),
        complaints = memfd_create("complaints", MFD_CLOEXEC), output[2] = {-1, -1};
    bool is_ready = input >= 0 && complaints >= 0 && pipe2(output, O_CLOEXEC) == 0 &&
                    (!call.input.size ||
                     pwrite(input, call.input.at, call.input.size, 0) == (ssize_t)call.input.size);
    pid_t pid = 0;
    int problem = is_ready ? spawn(git, call, (int[]){input, output[1], complaints}, &pid) : errno;
    close(output[1]);
    bool ok = (pid > 0 || fail(err, "git cannot be started: %s", strerror(problem))) &&
              (wait_for(pid, !read_to_end(output[0], git->interrupt, out)) ||
               fail_as_git(call, complaints, err));
    close(output[0]);
    close(complaints);
    close(input);
    return ok;
}

bool git_run(const struct git *git, const char *const *arguments, struct buffer *out,
             struct error *err)
{
    return git_call(git, (struct git_call){.arguments = arguments}, out, err);
}

const char *git_line(const struct git *git, const char *const *arguments, struct error *err)
{
    struct buffer out = {0};
    bool ok = git_run(git, arguments, &out, err);
    struct span line = buffer_span(&out);
    span_take_suffix(&line, "\n");
    const char *text = ok ? registry_text(git->texts, line) : NULL;
    buffer_free(&out);
    return text;
}

bool git_succeeds(const struct git *git, const char *const *arguments)
{
    struct error ignored;
    return git_run(git, arguments, NULL, &ignored);
}
