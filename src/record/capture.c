#include "src/record/capture.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/record/review.h"
#include "src/record/runtimes.h"
#include "src/record/snapshot.h"
#include "src/record/watch.h"

enum { SHELL_NOT_FOUND = 127 };

struct run {
    struct capture *capture;
    struct sampling sampling;
    struct recording recording;
    struct id_list pids;
    struct launch launch;
    struct work work;
    struct runtimes runtimes;
    struct buffer command; /* As a shell would take it. */
    bool is_launched, has_work, is_recording;
};

struct capturer {
    const struct capture_options *options;
    struct run runs[MOST_AT_ONCE];
    size_t count, readings; /* Of runs, and of those whose reading has begun. */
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

/* A recorder needs a descriptor for each thread and binary. The commands have been forked by now,
 * so they keep the limit that we were given. */
static bool start_recorder(struct capturer *capturer, struct run *run, const struct id_list *pids,
                           struct error *err)
{
    rlim_t most = capturer->files_before.rlim_max;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
    run->recording.pids = pids;
    run->is_recording =
        recorder_start(&run->capture->recorder, &run->recording, &run->capture->refusals, err);
    capturer->watch.runs[capturer->watch.count++] =
        (struct watched_run){.recording = &run->recording,
                             .launch = run->is_launched ? &run->launch : NULL,
                             .work = run->has_work ? &run->work : NULL};
    return run->is_recording;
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

static bool record_process(struct capturer *capturer, struct error *err)
{
    struct run *run = capturer->runs;
    int32_t pid = run->capture->target->pid;
    struct attachment attachment;
    bool ok = (attachment_open(&attachment, pid, err) || fail_within(err, "--attach %d", pid)) &&
              start_recorder(capturer, run, &attachment.pids, err);
    if (ok) {
        watch_process(&capturer->watch, &attachment, capturer->options->duration_ns);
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

static enum run_end judge(const struct capturer *capturer, struct run *run, struct command_end *end)
{
    struct error *cause = &run->capture->cause;
    int status = end->status;
    bool has_work = !run->has_work || work_finish(&run->work, &end->measures.work, cause);
    if (end->exec_errno) {
        error_set(cause, "it could not be started: %s", strerror(end->exec_errno));
        return RUN_NOT_STARTED;
    }
    if (end->timed_out) {
        error_set(cause, "it was ended after the %g s of --timeout",
                  (double)capturer->options->timeout_ns / 1e9);
        return RUN_TIMED_OUT;
    }
    if (status == 0 || has_obeyed(status, capturer->watch.signal))
        return has_work ? RUN_SUCCEEDED : RUN_LACKS_WORK;
    run->capture->is_not_found = WIFEXITED(status) && WEXITSTATUS(status) == SHELL_NOT_FOUND;
    if (WIFSIGNALED(status))
        error_set(cause, "it was ended by signal %d (%s)", WTERMSIG(status),
                  strsignal(WTERMSIG(status)));
    else
        error_set(cause, "it exited with status %d", WEXITSTATUS(status));
    return RUN_FAILED;
}

/* The command then waits for its order to start. */
static bool launch_command(const struct capture_options *options, struct run *run,
                           struct error *err)
{
    const struct target *target = run->capture->target;
    const char *const in_shell[] = {"/bin/sh", "-c", target->shell_line, NULL};
    struct streams streams = options->streams;
    if (options->work) {
        if (!(run->has_work = work_open(&run->work, options->work, streams.out, streams.err, err)))
            return fail_within(err, "--work");
        streams.out = run->work.relays[0].command_end;
        streams.err = run->work.relays[1].command_end;
    }
    if (target->shell_line)
        buffer_add_text(&run->command, target->shell_line);
    else
        write_words(target->words, &run->command);
    if (options->runtime_flags && !(options->recorder && options->recorder->takes_no_samples))
        runtimes_ask(&run->runtimes, buffer_span(&run->command));
    struct invocation invocation = {target->shell_line ? in_shell : target->words,
                                    run->runtimes.environment.items, target->directory, streams};
    run->is_launched = launch_open(&run->launch, invocation, err);
    if (!run->is_launched)
        return false;
    run->pids = (struct id_list){&run->launch.command, 1, 1};
    symbolizer_apply(run->recording.reading->symbolizer,
                     &(struct record){.type = RECORD_WRAPPER,
                                      .pid = run->launch.command,
                                      .wrapper_execs = target->shell_line ? 2 : 1});
    return !options->cpus ||
           sched_setaffinity(run->launch.command, sizeof *options->cpus, options->cpus) == 0 ||
           fail(err, "a command cannot be kept on one CPU: %s", strerror(errno));
}

/* Without `has_run` the command was never started, and only the recorder needs to end. */
static bool finish_command(struct capturer *capturer, struct run *run, bool has_run,
                           struct error *err)
{
    struct command_end end = {0};
    struct error ignored;
    bool ok = !has_run || launch_wait(&run->launch, &end, err);
    if (ok && has_run) {
        watch_take_signals(&capturer->watch);
        run->capture->end = judge(capturer, run, &end);
    }
    end.measures.is_together = capturer->count > 1;
    end.measures.queued_ns = queueing_finish(&capturer->watch.queueing, end.measures.cpu_ns);
    ok = finish_recorder(run, buffer_span(&run->command), end.measures, ok ? err : &ignored) && ok;
    ARRAY_PUSH(run->runtimes.pids, run->launch.command);
    symbolizer_list_pids(run->recording.reading->symbolizer, &run->runtimes.pids);
    if (end.left_running)
        collector_note(
            run->recording.reading->collector, NO_QUOTE,
            "it left %u process%s running, which had to be ended; --attach records a daemon",
            end.left_running, end.left_running == 1 ? "" : "es");
    return ok;
}

static bool record_commands(struct capturer *capturer, struct error *err)
{
    const struct capture_options *options = capturer->options;
    struct run *runs = capturer->runs, *end = runs + capturer->count;
    bool ok = true;
    for (struct run *run = runs; ok && run < end; run++)
        ok = launch_command(options, run, err);
    for (struct run *run = runs; ok && run < end; run++)
        ok = start_recorder(capturer, run, &run->pids, err);
    bool starts = ok && !options->is_trial;
    for (struct run *run = runs; starts && run < end; run++)
        launch_order(&run->launch, (struct order){ORDER_START, 0, options->timeout_ns});
    if (starts)
        watch_commands(&capturer->watch, options->streams.has_input);
    for (struct run *run = runs; run < end; run++) {
        struct error ignored;
        if (run->is_recording)
            ok = finish_command(capturer, run, starts, ok ? err : &ignored) && ok;
        if (run->is_launched)
            launch_close(&run->launch);
        if (run->has_work)
            work_close(&run->work);
    }
    return ok;
}

/* A reading lasts for one call of its source, so each run's source begins the next one's reading,
 * and the last one records them all. The first call has none yet. */
static bool record(void *context, struct reading *reading, struct error *err)
{
    struct capturer *capturer = context;
    if (reading) {
        capturer->runs[capturer->readings++].recording.reading = reading;
        snapshot_machine(reading->collector);
    }
    if (capturer->readings == capturer->count)
        return capturer->runs[0].capture->target->pid ? record_process(capturer, err)
                                                      : record_commands(capturer, err);
    const struct capture *next = capturer->runs[capturer->readings].capture;
    struct input_source source = {target_name(next->target, &next->profile->texts), "live", record,
                                  capturer};
    return input_read_source(next->profile, &source, next->reading, err);
}

bool capture_runs(struct capture *captures, size_t count, const struct capture_options *options,
                  struct error *err)
{
    struct signals signals;
    if (!signals_hold(&signals, err))
        return false;
    struct capturer capturer = {.options = options, .count = count, .watch.signals = &signals};
    for (size_t i = 0; i < count; i++) {
        struct run *run = &capturer.runs[i];
        captures[i].recorder = options->recorder;
        *run = (struct run){.capture = &captures[i],
                            .sampling = options->sampling,
                            .recording = {.sampling = &run->sampling,
                                          .scratch_directory = options->scratch_directory,
                                          .cpus = options->cpus,
                                          .followers = count - 1 - i,
                                          .early_end = -1}};
    }
    getrlimit(RLIMIT_NOFILE, &capturer.files_before);
    bool ok = record(&capturer, NULL, err);
    watch_take_signals(&capturer.watch);
    for (struct run *run = capturer.runs; run < capturer.runs + count; run++) {
        if (ok)
            review_run(run->capture->profile, &run->sampling, run->recording.stack_bytes);
        runtimes_finish(&run->runtimes, run->capture->profile, run->capture->target->directory,
                        run->capture->end == RUN_FAILED);
        runtimes_free(&run->runtimes);
        buffer_free(&run->command);
        for (size_t i = 0; i < run->recording.held_fds.count; i++)
            close(run->recording.held_fds.items[i]);
        free(run->recording.held_fds.items);
        run->capture->signal = capturer.watch.signal;
    }
    setrlimit(RLIMIT_NOFILE, &capturer.files_before);
    signals_release(&signals);
    return ok;
}
