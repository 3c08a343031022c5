#include "src/cli/record_runs.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "render/store/pprof.h"
#include "src/cli/advice.h"
#include "src/cli/output.h"
#include "src/record/plan.h"

struct session {
    struct job *job;
    const struct record_options *options;
    struct capture_options capturing; /* The user's, and the recorder once it is chosen. */
    bool is_planned;                  /* There were warm-ups, and `plan` holds what they showed. */
    struct plan plan;
    struct buffer *files; /* By run, then workload. */
};

/* Records into `profile`, which must be empty. The first run settles the recorder for all. */
static bool capture(struct session *session, const struct target *target,
                    const struct capture_options *options, struct profile *profile,
                    struct error *err)
{
    struct job *job = session->job;
    struct capture capture;
    bool ok = capture_run(profile, target, options, &job->settings->input, &capture, err);
    bool ends_only_run = target->pid && session->options->runs == 1 && capture.signal == SIGINT;
    if (capture.signal && !ends_only_run) {
        job->signal = capture.signal;
        return fail(err, "%s", strsignal(capture.signal));
    }
    if (!ok)
        return false;
    recording_say_refusals(target, &capture);
    session->capturing.recorder = capture.recorder;
    return recording_check_end(job, target, &capture, err);
}

/* Before any warm-up, so that an event that cannot be had is refused at once. */
static bool try_recorder(struct session *session, const struct target *target, struct error *err)
{
    struct capture_options options = session->capturing;
    options.is_trial = true;
    struct profile profile;
    profile_init(&profile);
    bool ok = capture(session, target, &options, &profile, err);
    profile_free(&profile);
    return ok;
}

static bool warm_up(struct session *session, const struct target *target, struct error *err)
{
    struct capture_options options = session->capturing;
    options.sampling = plan_warm_up();
    struct profile profile;
    profile_init(&profile);
    bool ok = capture(session, target, &options, &profile, err);
    if (ok)
        plan_learn(&session->plan, &profile);
    profile_free(&profile);
    return ok;
}

static bool make_plan(struct session *session, const struct workload *workloads, size_t count,
                      struct error *err)
{
    if (!try_recorder(session, &workloads[0].target, err))
        return false;
    session->plan = plan_for(session->capturing.recorder);
    session->is_planned = true;
    for (size_t i = 0; i < count; i++)
        if (!warm_up(session, &workloads[i].target, err))
            return false;
    return true;
}

/* The plan fills in what the user left to us. */
static struct sampling planned_sampling(struct session *session)
{
    struct sampling sampling = session->capturing.sampling;
    const struct plan *plan = &session->plan;
    if (session->is_planned && !sampling.call_graph)
        sampling.call_graph = plan->stack_bytes ? registry_format(&session->job->texts, "dwarf,%zu",
                                                                  plan->stack_bytes)
                                                : "fp";
    if (session->is_planned && sampling.frequency && !session->options->frequency) {
        sampling.frequency = plan->frequency;
        sampling.is_frequency_usual = false;
    }
    return sampling;
}

static void say_plan(const struct recorder *recorder, const struct sampling *sampling)
{
    if (recorder->takes_no_samples)
        job_say("recording only times and memory, by %s", recorder->name);
    else if (!sampling->frequency)
        job_say("recording every %s, with --call-graph %s, by %s", sampling->event,
                sampling->call_graph, recorder->name);
    else
        job_say("recording %s at %zu Hz, with --call-graph %s, by %s", sampling->event,
                sampling->frequency, sampling->call_graph, recorder->name);
}

static bool improve_plan(struct session *session, const struct profile *run)
{
    bool may_slow_down = session->capturing.sampling.frequency && !session->options->frequency;
    if (!session->is_planned)
        return false;
    if (!session->options->call_graph && plan_enlarge_stack(&session->plan, run))
        job_say("stacks came out cut, so the runs start again");
    else if (may_slow_down && plan_lower_frequency(&session->plan, run))
        job_say("samples were lost, so the runs start again");
    else
        return false;
    return true;
}

/* The filters are left for the comparison, so that a saved run is whole. */
static bool save(const struct settings *settings, const struct profile *run, struct notes *notes,
                 struct buffer *file, struct error *err)
{
    struct view_options options = {.own = settings->view.own};
    struct view view;
    recording_copy_notes(run, notes);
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
    const struct target *target = &workloads[*next % count].target;
    struct capture_options options = session->capturing;
    options.sampling = planned_sampling(session);
    if (*next == 0 && session->is_planned)
        say_plan(options.recorder, &options.sampling);
    if (isatty(STDERR_FILENO))
        job_say("run %zu of %zu: %s", *next / count + 1, session->options->runs,
                target_name(target, &session->job->texts));
    struct profile profile;
    profile_init(&profile);
    bool ok = capture(session, target, &options, &profile, err);
    if (ok && improve_plan(session, &profile)) {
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
        .job = job, .options = &settings->record, .capturing = recording_options(settings)};
    session.capturing.scratch_directory = settings->output;
    /* Only one run could read our stdin, and our stdout is for the comparison. */
    session.capturing.streams = (struct streams){false, STDERR_FILENO, STDERR_FILENO};
    if (!output_prepare(settings->output, OUTPUT_DIRECTORY, err))
        return false;
    session.files = alloc_zeroed(total, sizeof *session.files);
    bool ok = settings->record.attach || make_plan(&session, workloads, count, err);
    for (size_t next = 0; ok && next < total;)
        ok = record_next(&session, workloads, count, &next, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = write_runs(&session, workloads, count, i, err);
    for (size_t i = 0; i < total; i++)
        buffer_free(&session.files[i]);
    free(session.files);
    return ok;
}
