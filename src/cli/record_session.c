#include "src/cli/record_session.h"

#include <signal.h>
#include <unistd.h>

#include "render/store/pprof.h"
#include "src/cli/advice.h"

struct capture session_capture_of(const struct session *session, size_t target,
                                  struct profile *profile)
{
    return (struct capture){.target = &session->targets[target],
                            .profile = profile,
                            .reading = &session->readings[target]};
}

bool session_check_signal(struct session *session, const struct capture *capture, struct error *err)
{
    bool ends_only_run = capture->target->pid && session->job->settings->record.runs == 1 &&
                         capture->signal == SIGINT;
    if (!capture->signal || ends_only_run)
        return true;
    session->job->signal = capture->signal;
    return fail(err, "%s", strsignal(capture->signal));
}

static enum command_failure failure_of(const struct capture *capture, bool is_first)
{
    if (capture->end == RUN_SUCCEEDED)
        return FAILURE_NONE;
    if (!is_first || capture->end != RUN_FAILED)
        return FAILURE_OTHER;
    return capture->is_not_found ? FAILURE_NOT_FOUND : FAILURE_AT_ONCE;
}

bool session_record(struct session *session, size_t target, const struct capture_options *options,
                    struct profile *profile, struct error *err)
{
    struct capture capture = session_capture_of(session, target, profile);
    bool ok = capture_runs(&capture, 1, options, err);
    if (!session_check_signal(session, &capture, err) || !ok)
        return false;
    recording_say_refusals(&capture);
    if (!session->capturing.recorder) /* The first run settles it for all. */
        session->capturing.recorder = capture.recorder;
    session->failures[target] = failure_of(&capture, !session->warm_ups[target].runs);
    return recording_check_end(session->job, &capture, err);
}

bool session_measure(struct session *session, size_t target, struct measures *measures,
                     struct error *err)
{
    struct capture_options options = session->capturing;
    options.recorder = &TIMING_RECORDER;
    options.sampling = (struct sampling){.event = "cpu-clock"};
    struct profile profile;
    profile_init(&profile);
    bool ok = session_record(session, target, &options, &profile, err);
    *measures = profile_sum_of_inputs(&profile).measures;
    profile_free(&profile);
    return ok;
}

/* Before any warm-up, so that an event that cannot be had is refused at once. */
static bool try_recorder(struct session *session, struct error *err)
{
    struct capture_options options = session->capturing;
    options.is_trial = true;
    struct profile profile;
    profile_init(&profile);
    bool ok = session_record(session, 0, &options, &profile, err);
    profile_free(&profile);
    return ok;
}

static bool warm_up(struct session *session, size_t target, struct error *err)
{
    struct capture_options options = session->capturing;
    options.sampling = plan_warm_up();
    struct profile profile;
    profile_init(&profile);
    bool ok = session_record(session, target, &options, &profile, err);
    if (ok)
        plan_learn(&session->plan, &profile);
    session->warm_ups[target] = profile_sum_of_inputs(&profile).measures;
    profile_free(&profile);
    return ok;
}

bool session_open(struct session *session, struct job *job, const struct target *targets,
                  size_t count, struct error *err)
{
    const struct settings *settings = job->settings;
    *session = (struct session){.job = job,
                                .targets = targets,
                                .count = count,
                                .readings = {settings->input, settings->input},
                                .capturing = recording_options(settings)};
    /* A cache has one lock, which is held while debug information is read. If runs at once shared
     * one, each side's backlog would grow while the other side's files were read, and could drop
     * samples. */
    if (settings->record.together)
        session->readings[HEAD].symbols.cache = symbol_cache_new();
    session->capturing.scratch_directory = settings->output;
    /* Only one run could read our stdin, and our stdout is for the comparison. */
    int log = settings->record.log ? settings->record.log : STDERR_FILENO;
    session->capturing.streams = (struct streams){false, log, log};
    if (targets[0].pid)
        return true;
    if (!try_recorder(session, err))
        return false;
    session->plan = plan_for(session->capturing.recorder, settings->compare.threshold,
                             settings->record.is_auto);
    session->is_planned = true;
    for (size_t i = 0; i < count; i++)
        if (!warm_up(session, i, err))
            return false;
    return true;
}

void session_close(struct session *session)
{
    if (session->job->settings->record.together)
        symbol_cache_free(session->readings[HEAD].symbols.cache);
}

static bool chooses_frequency(const struct session *session)
{
    return session->is_planned && session->capturing.sampling.frequency &&
           !session->job->settings->record.frequency;
}

struct capture_options session_options(const struct session *session)
{
    struct capture_options options = session->capturing;
    const struct plan *plan = &session->plan;
    if (session->is_planned && !options.sampling.call_graph)
        options.sampling.call_graph =
            plan->stack_bytes
                ? registry_format(&session->job->texts, "dwarf,%zu", plan->stack_bytes)
                : "fp";
    if (chooses_frequency(session)) {
        options.sampling.frequency = plan->frequency;
        options.sampling.is_frequency_usual = false;
    }
    return options;
}

void session_say_plan(const struct session *session)
{
    const struct recorder *recorder = session->capturing.recorder;
    struct sampling sampling = session_options(session).sampling;
    if (!session->is_planned)
        return;
    if (recorder->takes_no_samples)
        job_say("recording only times and memory, by %s", recorder->name);
    else if (!sampling.frequency)
        job_say("recording every %s, with --call-graph %s, by %s", sampling.event,
                sampling.call_graph, recorder->name);
    else
        job_say("recording %s at %zu Hz, with --call-graph %s, by %s", sampling.event,
                sampling.frequency, sampling.call_graph, recorder->name);
}

bool session_improve_plan(struct session *session, const struct profile *run)
{
    bool chooses_stacks = session->is_planned && !session->job->settings->record.call_graph;
    if (chooses_stacks && plan_enlarge_stack(&session->plan, run))
        job_say("stacks came out cut, so the runs start again");
    else if (chooses_frequency(session) && plan_lower_frequency(&session->plan, run))
        job_say("samples were lost, so the runs start again");
    else
        return false;
    return true;
}

/* The filters are left for the comparison, so that a saved run is whole. */
bool session_save(const struct session *session, const struct profile *run, struct notes *notes,
                  struct buffer *file, struct error *err)
{
    struct view_options options = {.own = session->job->settings->view.own};
    struct view view;
    recording_copy_notes(run, notes);
    if (!view_build_with_advice(&view, run, &options, false, notes, err))
        return false;
    bool ok = pprof_write(&view, notes, file, err);
    view_free(&view);
    return ok;
}
