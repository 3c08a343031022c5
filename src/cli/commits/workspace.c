#include "src/cli/commits/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "render/common/escape.h"
#include "src/git/repository.h"

enum { SHOWN_LINES = 30, SHOWN_BYTES = 8192 };

const char *workspace_path(const struct workspace *workspace, const char *name)
{
    return registry_format(&workspace->job->texts, "%s/%s", workspace->scratch.path, name);
}

bool workspace_open(struct workspace *workspace, struct job *job, struct error *err)
{
    *workspace = (struct workspace){.job = job, .git = {.interrupt = -1, .texts = &job->texts}};
    if (!repository_open(&workspace->git, &workspace->prefix, err) ||
        !(workspace->holds_signals = signals_hold(&workspace->signals, err)))
        return false;
    workspace->git.interrupt = workspace->signals.ending;
    if (!scratch_open(&workspace->scratch, err))
        return false;
    const char *path = workspace_path(workspace, "log");
    workspace->log = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    return workspace->log >= 0 || fail(err, "%s: %s", path, strerror(errno));
}

void workspace_close(struct workspace *workspace)
{
    if (workspace->log > 0)
        close(workspace->log);
    scratch_close(&workspace->scratch);
    if (workspace->holds_signals) {
        if (!workspace->job->signal)
            workspace->job->signal = signals_take(&workspace->signals);
        signals_release(&workspace->signals);
    }
    workspace->git.interrupt = workspace->log = -1;
    workspace->holds_signals = false;
}

void workspace_note_search_paths(const struct workspace *workspace, struct notes *notes)
{
    static const char *const variables[] = {"PYTHONPATH", "NODE_PATH", "CLASSPATH",      "RUBYLIB",
                                            "PERL5LIB",   "LUA_PATH",  "LD_LIBRARY_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        for (struct span rest = span_of(value ? value : ""); rest.size;) {
            struct span path = span_split(&rest, ':');
            if (span_take(&path, workspace->git.work_tree) && (!path.size || path.at[0] == '/'))
                notes_add(notes, (struct note){variables[i],
                                               "it points into your working tree, so "
                                               "both sides may run the same code",
                                               NULL, true});
        }
    }
}

bool workspace_run(struct workspace *workspace, struct target target, uint64_t timeout_ns,
                   struct command_result *result, struct error *err)
{
    struct capture_options options = {.recorder = &TIMING_RECORDER,
                                      .sampling = {.event = "cpu-clock"},
                                      .scratch_directory = workspace->scratch.path,
                                      .streams = {false, workspace->log, workspace->log},
                                      .timeout_ns = timeout_ns};
    struct profile profile;
    profile_init(&profile);
    struct capture capture = {
        .target = &target, .profile = &profile, .reading = &workspace->job->settings->input};
    recording_empty_log(workspace->log);
    bool ok = capture_runs(&capture, 1, &options, err);
    *result = (struct command_result){capture.end == RUN_SUCCEEDED, capture.cause,
                                      profile_sum_of_inputs(&profile).measures};
    profile_free(&profile);
    workspace->job->signal = capture.signal;
    return capture.signal ? fail(err, "%s", strsignal(capture.signal)) : ok;
}

static struct span last_lines(struct span text)
{
    size_t start = text.size, lines = 0;
    while (start && text.size - start < SHOWN_BYTES &&
           (text.at[start - 1] != '\n' || start == text.size || ++lines < SHOWN_LINES))
        start--;
    return span_from(text, start);
}

/* Each line starts with a bar, so that a CI service takes none for a command to itself. */
void workspace_show_log(const struct workspace *workspace)
{
    struct mapped_file log = {0};
    struct error ignored;
    struct buffer shown = {0};
    mapped_file_from_fd(&log, workspace->log, &ignored);
    for (struct span rest = last_lines(log.bytes); rest.size;) {
        struct span line = span_split(&rest, '\n');
        span_take_suffix(&line, "\r");
        buffer_add_text(&shown, "  | ");
        while (line.size) {
            escape_terminal(&shown, span_split(&line, '\t'));
            buffer_repeat(&shown, "    ", line.size > 0);
        }
        buffer_add_char(&shown, '\n');
    }
    fputs(buffer_text(&shown), stderr);
    buffer_free(&shown);
    mapped_file_close(&log);
}
