#include "src/record/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/suggestion.h"
#include "aggregate/model/event_name.h"

/* Returns the wait status, or -1 with errno set. With `messages`, all that it prints goes there. */
static int launch(const struct perf *perf, const char *const *options, const char *const *command,
                  FILE *messages)
{
    /* A jitdump can be matched with the samples only on the monotonic clock. Watching for BPF
     * programs would add a second to every run. */
    const char *const start[] = {
        "perf", "record",   "--no-buildid-cache",       "--no-bpf-event", "-k", "mono",
        "-o",   perf->path, perf->buffer ? "-m" : NULL, perf->buffer,     NULL};
    const char *const *const parts[] = {
        start, options,
        (const char *const[]){messages ? "--" : "--quiet", messages ? NULL : "--", NULL}, command};
    struct text_list words = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *const *word = parts[i]; *word; word++)
            ARRAY_PUSH(words, *word);
    ARRAY_PUSH(words, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (messages)
        posix_spawn_file_actions_adddup2(&actions, fileno(messages), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    pid_t child;
    int status = -1;
    /* perf would try to rename a file that is not empty. */
    int problem = ftruncate(perf->fd, 0) != 0 ? errno
                                              : posix_spawnp(&child, "perf", &actions, NULL,
                                                             (char *const *)words.items, environ);
    while (!problem && waitpid(child, &status, 0) < 0)
        problem = errno == EINTR ? 0 : errno;
    posix_spawn_file_actions_destroy(&actions);
    free(words.items);
    errno = problem;
    return problem ? -1 : status;
}

static const char *const USUAL_EVENTS[] = {
    "cpu-clock",     "task-clock",  "cycles",           "instructions", "cache-misses",
    "branch-misses", "page-faults", "context-switches", ON_CPU,         OFF_CPU,
    PAGE_ALLOC,      PAGE_FREE,     PAGE_LIVE};

static bool explain_refusal(FILE *messages, const char *event, struct error *err)
{
    char text[4096];
    rewind(messages);
    text[fread(text, 1, sizeof text - 1, messages)] = 0;
    struct span said = span_trim(span_of(text));
    if (span_has(said, "paranoid") || span_has(said, "ermission") ||
        span_has(said, "not permitted"))
        return fail(err, "perf has no permission to record; allow it with 'sudo sysctl "
                         "kernel.perf_event_paranoid=1', "
                         "and in a container also add the capability PERFMON");
    span_take(&said, "Error:");
    said = span_trim(said);
    said = span_split(&said, '\n');
    struct suggestion suggestion = {.typed = event_base_name(span_of(event))};
    for (size_t i = 0; i < COUNT_OF(USUAL_EVENTS); i++)
        suggestion_consider(&suggestion, USUAL_EVENTS[i]);
    return fail(err, "perf cannot record %s%s: %.*s", event,
                suggestion.distance ? suggestion_phrase(&suggestion, "") : "", (int)said.size,
                said.at);
}

/* Copied stacks come faster than the default buffer takes them, but a user's may not be large. */
static bool probe(struct perf *perf, const char *event, const char *call_graph, struct error *err)
{
    static const char *const buffers[] = {"32M", "4M", "1M", NULL};
    const char *const nothing[] = {"true", NULL};
    bool ok = false;
    for (size_t i = 0; !ok && i < COUNT_OF(buffers); i++) {
        FILE *messages = tmpfile();
        if (!messages)
            return fail(err, "cannot make a temporary file: %s", strerror(errno));
        perf->buffer = buffers[i];
        int status =
            launch(perf, (const char *const[]){"-e", event, "--call-graph", call_graph, NULL},
                   nothing, messages);
        if (status < 0)
            error_set(err,
                      "cannot run perf: %s; install it with 'apt install linux-perf' (Debian) or "
                      "'apt install linux-tools-generic' (Ubuntu)",
                      strerror(errno));
        else
            ok = status == 0 || explain_refusal(messages, event, err);
        perf->compresses = ok && launch(perf, (const char *const[]){"-z", "-e", event, NULL},
                                        nothing, messages) == 0;
        fclose(messages);
    }
    return ok;
}

bool perf_open(struct perf *perf, const char *directory, const char *event, const char *call_graph,
               struct error *err)
{
    struct buffer name = {0};
    buffer_printf(&name, "%s/.flamefold-XXXXXX", directory);
    *perf = (struct perf){.fd = mkostemp((char *)buffer_text(&name), O_CLOEXEC)};
    bool ok = (perf->fd >= 0 && unlink(name.bytes) == 0) ||
              fail(err, "%s: %s", directory, strerror(errno));
    buffer_free(&name);
    snprintf(perf->path, sizeof perf->path, "/proc/%d/fd/%d", (int)getpid(), perf->fd);
    return ok && probe(perf, event, call_graph, err);
}

void perf_close(struct perf *perf)
{
    if (perf->fd >= 0)
        close(perf->fd);
}

bool perf_record(const struct perf *perf, const char *const *options, const char *const *command,
                 struct error *err)
{
    int status = launch(perf, options, command, NULL);
    if (status < 0)
        return fail(err, "cannot run perf: %s", strerror(errno));
    if (WIFSIGNALED(status))
        return fail(err, "it was ended by signal %d (%s)", WTERMSIG(status),
                    strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == 255)
        return fail(err, "it could not be started, or exited with status 255");
    return status == 0 || fail(err, "it exited with status %d", WEXITSTATUS(status));
}
