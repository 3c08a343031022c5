#include "src/record/capture.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/record/review.h"
#include "src/record/snapshot.h"
#include "src/record/watch.h"

struct run {
    const struct target *target;
    const struct capture_options *options;
    struct capture *capture;
    struct recording recording;
    struct watch watch;
    struct rlimit files_before;
};

const char *target_name(const struct target *target, struct registry *texts)
{
    if (target->pid)
        return registry_format(texts, "process %d", target->pid);
    return target->shell_line ? target->shell_line : target->words[0];
}

/* Quoted as a shell would need them. */
static void write_words(const char *const *words, struct buffer *out)
{
    for (; *words; words++) {
        const char *quote = !**words || strpbrk(*words, " \t\n'\"\\$`;&|<>()*?[]{}#~!") ? "'" : "";
        buffer_add_text(out, quote);
        for (const char *c = *words; *c; c++)
            buffer_add_span(out, *c == '\'' ? span_of("'\\''") : (struct span){c, 1});
        buffer_printf(out, "%s ", quote);
    }
}

/* A recorder needs a descriptor for each thread and binary. The command has been forked by now, so
 * it keeps the limit that we were given. */
static bool start_recorder(struct run *run, const struct id_list *pids, struct error *err)
{
    rlim_t most = run->files_before.rlim_max;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
    run->recording.pids = pids;
    return recorder_start(&run->capture->recorder, &run->recording, &run->capture->refusals, err);
}

static bool finish_recorder(struct run *run, struct span command, struct measures measures,
                            struct error *err)
{
    const struct recorder *recorder = run->capture->recorder;
    struct collector *collector = run->recording.reading->collector;
    bool ok = recorder->finish(&run->recording, &measures, err);
    collector->input.measures = measures;
    collector_set_fact(collector, FACT_COMMAND, command);
    if (!collector->input.facts[FACT_RECORDER])
        collector_set_fact(collector, FACT_RECORDER, span_of(recorder->name));
    return ok;
}

static bool record_process(struct run *run, struct error *err)
{
    struct attachment attachment;
    bool ok = (attachment_open(&attachment, run->target->pid, err) ||
               fail_within(err, "--attach %d", run->target->pid)) &&
              start_recorder(run, &attachment.pids, err);
    if (ok) {
        watch_process(&run->watch, &attachment, run->options->duration_ns);
        ok = finish_recorder(run, buffer_span(&attachment.command), attachment.measures, err);
    }
    attachment_close(&attachment);
    return ok;
}

/* Ending as our signal asked is no failure. A shell and the JVM say so by an exit status. */
static bool has_obeyed(int status, int signal)
{
    if (WIFSIGNALED(status))
        return signal && (WTERMSIG(status) == signal || WTERMSIG(status) == SIGKILL);
    return signal && WEXITSTATUS(status) == 128 + signal;
}

static enum run_end judge(struct run *run, struct command_end *end, struct error *cause)
{
    int status = end->status;
    bool has_work = !run->watch.work || work_finish(run->watch.work, &end->measures.work, cause);
    if (end->exec_errno) {
        error_set(cause, "it could not be started: %s", strerror(end->exec_errno));
        return RUN_NOT_STARTED;
    }
    if (end->timed_out)
        error_set(cause, "it was ended after the %g s of --timeout",
                  (double)run->options->timeout_ns / 1e9);
    else if (status == 0 || has_obeyed(status, run->watch.signal))
        return has_work ? RUN_SUCCEEDED : RUN_LACKS_WORK;
    else if (WIFSIGNALED(status))
        error_set(cause, "it was ended by signal %d (%s)", WTERMSIG(status),
                  strsignal(WTERMSIG(status)));
    else
        error_set(cause, "it exited with status %d", WEXITSTATUS(status));
    return RUN_FAILED;
}

static bool see_through(struct run *run, const struct launch *launch, struct command_end *end,
                        struct error *err)
{
    launch_order(launch, (struct order){ORDER_START, 0, run->options->timeout_ns});
    watch_command(&run->watch, launch, run->options->streams.has_input);
    if (!launch_wait(launch, end, err))
        return false;
    watch_take_signals(&run->watch);
    run->capture->end = judge(run, end, &run->capture->cause);
    return true;
}

static bool record_launched(struct run *run, const struct launch *launch, struct span command,
                            struct error *err)
{
    struct reading *reading = run->recording.reading;
    struct id_list pids = {&(int32_t){launch->command}, 1, 1};
    symbolizer_apply(reading->symbolizer,
                     &(struct record){.type = RECORD_WRAPPER,
                                      .pid = launch->command,
                                      .wrapper_execs = run->target->shell_line ? 2 : 1});
    if (!start_recorder(run, &pids, err))
        return false;
    struct command_end end = {0};
    struct error ignored;
    bool ok = run->options->is_trial || see_through(run, launch, &end, err);
    ok = finish_recorder(run, command, end.measures, ok ? err : &ignored) && ok;
    if (end.left_running)
        collector_note(
            reading->collector, NO_QUOTE,
            "it left %u process%s running, which had to be ended; --attach records a daemon",
            end.left_running, end.left_running == 1 ? "" : "es");
    return ok;
}

static bool record_command(struct run *run, struct streams streams, struct error *err)
{
    const char *line = run->target->shell_line;
    const char *const in_shell[] = {"/bin/sh", "-c", line, NULL};
    struct launch launch;
    if (!launch_open(&launch, line ? in_shell : run->target->words, streams, err))
        return false;
    struct buffer command = {0};
    if (line)
        buffer_add_text(&command, line);
    else
        write_words(run->target->words, &command);
    bool ok = record_launched(run, &launch, buffer_span(&command), err);
    launch_close(&launch);
    buffer_free(&command);
    return ok;
}

static bool record_command_and_work(struct run *run, struct error *err)
{
    struct streams streams = run->options->streams;
    struct work work;
    if (!work_open(&work, run->options->work, streams.out, streams.err, err))
        return fail_within(err, "--work");
    streams.out = work.relays[0].command_end;
    streams.err = work.relays[1].command_end;
    run->watch.work = &work;
    bool ok = record_command(run, streams, err);
    run->watch.work = NULL;
    work_close(&work);
    return ok;
}

static bool record(void *context, struct reading *reading, struct error *err)
{
    struct run *run = context;
    run->recording.reading = reading;
    snapshot_machine(reading->collector);
    if (run->target->pid)
        return record_process(run, err);
    return run->options->work ? record_command_and_work(run, err)
                              : record_command(run, run->options->streams, err);
}

bool capture_run(struct profile *profile, const struct target *target,
                 const struct capture_options *options, const struct input_options *reading,
                 struct capture *capture, struct error *err)
{
    *capture = (struct capture){.recorder = options->recorder};
    struct signals signals;
    if (!signals_hold(&signals, err))
        return false;
    struct sampling sampling = options->sampling;
    struct run run = {
        .target = target,
        .options = options,
        .capture = capture,
        .recording = {.sampling = &sampling,
                      .scratch_directory = options->scratch_directory,
                      .early_end = -1},
        .watch = {.signals = &signals, .recording = &run.recording},
    };
    getrlimit(RLIMIT_NOFILE, &run.files_before);
    struct input_source source = {target_name(target, &profile->texts), "live", record, &run};
    bool ok = input_read_source(profile, &source, reading, err);
    if (ok)
        review_run(profile, &sampling, run.recording.stack_bytes);
    for (size_t i = 0; i < run.recording.held_fds.count; i++)
        close(run.recording.held_fds.items[i]);
    free(run.recording.held_fds.items);
    setrlimit(RLIMIT_NOFILE, &run.files_before);
    watch_take_signals(&run.watch);
    capture->signal = run.watch.signal;
    signals_release(&signals);
    return ok;
}
