#include "src/record/perf_program.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aggregate/base/alloc.h"
#include "aggregate/base/mapped_file.h"

/* Returns an errno, or 0. */
static int spawn(struct perf_process *process, const char *const *words, int input, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, process->messages, STDERR_FILENO);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    int problem =
        posix_spawnp(&process->pid, words[0], &actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

bool perf_process_start(struct perf_process *process, const char *const *words, struct error *err)
{
    int input[2] = {-1, -1}, output[2] = {-1, -1};
    *process = (struct perf_process){.messages = memfd_create("perf's messages", MFD_CLOEXEC)};
    bool has_files =
        process->messages >= 0 && pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0;
    int problem = has_files ? spawn(process, words, input[0], output[1]) : errno;
    close(input[0]);
    close(output[1]);
    process->input = input[1];
    process->output = output[0];
    if (!problem)
        return true;
    close(process->input);
    close(process->output);
    close(process->messages);
    return fail(err, "%s", strerror(problem));
}

static void describe_failure(int messages, const siginfo_t *end, struct error *err)
{
    struct mapped_file said = {0};
    struct buffer line = {0};
    mapped_file_from_fd(&said, messages, err);
    struct span rest = span_trim(said.bytes);
    span_take(&rest, "Error:");
    for (struct span word; (word = span_word(&rest)).size;)
        buffer_printf(&line, "%s%.*s", line.size ? " " : "", (int)word.size, word.at);
    if (end->si_code != CLD_EXITED)
        buffer_printf(&line, "%s%s", line.size ? "; " : "", strsignal(end->si_status));
    else if (!line.size)
        buffer_printf(&line, "it exited with status %d", end->si_status);
    error_set(err, "%s", buffer_text(&line));
    buffer_free(&line);
    mapped_file_close(&said);
}

/* When its target has ended, perf ends its own command by SIGTERM and then does as that did. */
static bool ends_well(const struct perf_process *process, int flags, siginfo_t *end)
{
    *end = (siginfo_t){0};
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)process->pid, end, WEXITED | flags));
    return end->si_status == (end->si_code == CLD_EXITED ? 0 : SIGTERM);
}

bool perf_process_fails(const struct perf_process *process)
{
    siginfo_t end;
    return !ends_well(process, WNOWAIT, &end);
}

bool perf_process_finish(struct perf_process *process, struct error *err)
{
    siginfo_t end;
    close(process->input);
    bool ok = ends_well(process, 0, &end);
    if (!ok)
        describe_failure(process->messages, &end, err);
    close(process->output);
    close(process->messages);
    return ok;
}

static bool works(const char *path, struct error *err)
{
    struct perf_process process;
    return perf_process_start(&process, (const char *const[]){path, "--version", NULL}, err) &&
           perf_process_finish(&process, err);
}

static int compare_newest_first(const void *a, const void *b)
{
    return strverscmp(*(char *const *)b, *(char *const *)a);
}

bool perf_program_find(const char *others, struct buffer *path, struct error *err)
{
    if (works("perf", err)) {
        buffer_add_text(path, "perf");
        return true;
    }
    glob_t found = {0};
    struct error ignored;
    if (glob(others, GLOB_BRACE, NULL, &found) == 0)
        sort_items(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_newest_first);
    for (size_t i = 0; i < found.gl_pathc && !path->size; i++)
        if (works(found.gl_pathv[i], &ignored))
            buffer_add_text(path, found.gl_pathv[i]);
    globfree(&found);
    return path->size ||
           fail_within(err, "cannot run perf, which comes with 'apt install linux-perf' (Debian) "
                            "or 'apt install linux-tools-generic' (Ubuntu)");
}
