#include "src/cli/record_runs.h"

#include <stdlib.h>
#include <unistd.h>

#include "aggregate/collect/trace.h"
#include "render/store/pprof.h"
#include "src/cli/advice.h"
#include "src/cli/output.h"
#include "src/record/perf.h"
#include "src/record/plan.h"

struct session {
    struct job *job;
    const struct record_options *options;
    const char *event;
    struct perf perf;
    struct plan plan;
    struct buffer *files; /* By run, then workload. */
};

/* Records, and reads the recording into `profile`, which must be empty. */
static bool capture(struct session *session, const struct workload *workload,
                    const char *const *options, struct profile *profile, struct error *err)
{
    if (!perf_record(&session->perf, options, workload->command, err)) {
        session->job->status = EXIT_COMMAND_FAILED;
        return fail_within(err, "%s", workload->name);
    }
    const char *path = session->perf.path;
    struct input_options reading = session->job->settings->input;
    reading.files_read = NULL;
    return input_read_all(profile, &path, 1, &reading, err) ||
           fail_within(err, "the recording of %s", workload->name);
}

static bool warm_up(struct session *session, const struct workload *workload, struct error *err)
{
    struct profile profile;
    profile_init(&profile);
    bool ok = capture(
        session, workload,
        (const char *const[]){WARM_UP_OPTIONS, session->perf.compresses ? "-z" : NULL, NULL},
        &profile, err);
    if (ok)
        plan_learn(&session->plan, &profile);
    profile_free(&profile);
    return ok;
}

static const char *call_graph(struct session *session)
{
    if (session->options->call_graph)
        return session->options->call_graph;
    return session->plan.stack_bytes
               ? registry_format(&session->job->texts, "dwarf,%zu", session->plan.stack_bytes)
               : "fp";
}

static const char *frequency(struct session *session)
{
    size_t chosen = session->options->frequency;
    return registry_format(&session->job->texts, "%zu", chosen ? chosen : session->plan.frequency);
}

static bool improve_plan(struct session *session, const struct profile *run, bool may_slow_down)
{
    if (!session->options->call_graph && plan_enlarge_stack(&session->plan, run))
        job_say("stacks came out cut, so the runs start again");
    else if (may_slow_down && plan_lower_frequency(&session->plan, run))
        job_say("perf lost samples, so the runs start again");
    else
        return false;
    return true;
}

/* The recording's path is of no use to the user, as the file has no name. */
static void copy_notes(const struct profile *run, struct notes *notes)
{
    for (size_t i = 0; i < run->notes.count; i++) {
        struct note note = run->notes.items[i];
        if (note.subject && strcmp(note.subject, run->inputs.items[0].path) == 0)
            note.subject = NULL;
        notes_add(notes, note);
    }
}

/* The filters are left for the comparison, so that a saved run is whole. */
static bool save(const struct settings *settings, const struct profile *run, struct notes *notes,
                 struct buffer *file, struct error *err)
{
    struct view_options options = {.own = settings->view.own};
    struct view view;
    copy_notes(run, notes);
    if (!view_build_with_advice(&view, run, &options, false, notes, err))
        return false;
    file->size = 0;
    pprof_write(&view, notes, file);
    view_free(&view);
    return true;
}

/* All runs must be recorded alike, so a change of plan sets `*next` back to the first. */
static bool record_next(struct session *session, const struct workload *workloads, size_t count,
                        size_t *next, struct error *err)
{
    /* Times and bytes need every event of a tracepoint, and waits also the switches back. */
    bool counts_all =
        span_has(event_base_name(span_of(session->event)), ":") && !session->options->frequency;
    bool switches = trace_kind_of(span_of(session->event)) == TRACE_SWITCH;
    const char *const options[] = {"-e",
                                   session->event,
                                   counts_all ? "-c" : "-F",
                                   counts_all ? "1" : frequency(session),
                                   "--call-graph",
                                   call_graph(session),
                                   switches ? "--switch-events" : NULL,
                                   NULL};
    if (*next == 0 && counts_all)
        job_say("recording every %s, with --call-graph %s", session->event, call_graph(session));
    else if (*next == 0)
        job_say("recording %s at %s Hz, with --call-graph %s", session->event, frequency(session),
                call_graph(session));
    if (isatty(STDERR_FILENO))
        job_say("run %zu of %zu: %s", *next / count + 1, session->options->runs,
                workloads[*next % count].name);
    struct profile profile;
    profile_init(&profile);
    bool ok = capture(session, &workloads[*next % count], options, &profile, err);
    if (ok && improve_plan(session, &profile, !counts_all && !session->options->frequency)) {
        *next = 0;
    } else if (ok) {
        struct notes notes = {0};
        ok = save(session->job->settings, &profile, &notes, &session->files[*next], err);
        if ((*next)++ < count)
            job_print_notes(&notes);
        notes_free(&notes);
    }
    profile_free(&profile);
    return ok;
}

static bool write_runs(struct session *session, struct workload *workloads, size_t count,
                       size_t index, struct error *err)
{
    struct workload *workload = &workloads[index];
    if (!output_make_directory(workload->directory, err))
        return false;
    for (size_t run = 0;; run++) {
        const char *path =
            registry_format(&session->job->texts, "%s/run-%zu.pb.gz", workload->directory, run + 1);
        /* Further runs from an earlier recording would be taken for part of this one. */
        if (run >= session->options->runs && unlink(path) != 0)
            return true;
        if (run >= session->options->runs)
            continue;
        ARRAY_PUSH(workload->saved, path);
        if (!output_write(path, &session->files[run * count + index], err))
            return false;
    }
}

bool runs_record(struct job *job, struct workload *workloads, size_t count, struct error *err)
{
    const struct settings *settings = job->settings;
    size_t total = settings->record.runs * count;
    struct session session = {
        .job = job, .options = &settings->record, .event = settings->record.event};
    if (!output_make_directory(settings->output, err))
        return false;
    session.files = alloc_zeroed(total, sizeof *session.files);
    bool ok = perf_open(&session.perf, settings->output, session.event,
                        session.options->call_graph ? session.options->call_graph : "fp", err);
    for (size_t i = 0; ok && i < count; i++)
        ok = warm_up(&session, &workloads[i], err);
    for (size_t next = 0; ok && next < total;)
        ok = record_next(&session, workloads, count, &next, err);
    perf_close(&session.perf);
    for (size_t i = 0; ok && i < count; i++)
        ok = write_runs(&session, workloads, count, i, err);
    for (size_t i = 0; i < total; i++)
        buffer_free(&session.files[i]);
    free(session.files);
    return ok;
}
