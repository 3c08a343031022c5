#include "src/cli/record_runs.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "aggregate/collect/trace.h"
#include "aggregate/statistics/sequence.h"
#include "src/cli/judging.h"
#include "src/cli/output.h"
#include "src/cli/record_round.h"
#include "src/record/clock.h"

/* Of pairs together, one in so many is also run alone. It is odd, so that the side that goes first
 * alternates. */
enum { ALONE_EVERY = 7 };

enum { DEFAULT_RUNS = 5, DEFAULT_MAX_SECONDS = 120 };

/* The rounds so far. */
struct rounds {
    struct session session;
    const struct record_options *options;
    bool is_together;
    struct error trouble; /* Why the commands had to start taking turns, or empty. */
    uint64_t first_pair_id, deadline;
    size_t count;
    ARRAY(struct buffer) files; /* By round, then target. */
    struct buffer waits[SIDES]; /* Saved profiles, or empty. */
    struct run_set run_set;     /* Of two commands. */
    struct stopping stopping;   /* At the last look. */
};

bool runs_settle(struct record_options *record, bool is_one, struct error *err)
{
    record->is_auto |= record->max_time_ns && !record->runs;
    if (is_one && (record->together || record->is_auto))
        return fail(err, "--together, --runs auto and --max-time need --base-cmd and --head-cmd");
    if (record->max_time_ns && !record->is_auto)
        return fail(err, "--max-time is for --runs auto, and not for a set number of runs");
    if (!record->max_time_ns)
        record->max_time_ns = DEFAULT_MAX_SECONDS * NS_A_SECOND;
    if (record->is_auto)
        record->runs = MOST_PAIRS;
    else if (!record->runs)
        record->runs = record->attach ? 1 : DEFAULT_RUNS;
    if (record->runs > MOST_PAIRS)
        return fail(err, "--runs must be from 1 to %d", MOST_PAIRS);
    return !record->attach || record->runs == 1 || record->duration_ns ||
           fail(err, "several runs of --attach need a --duration");
}

static void forget_rounds(struct rounds *rounds)
{
    while (rounds->files.count)
        buffer_free(&rounds->files.items[--rounds->files.count]);
    rounds->count = 0;
    rounds->stopping = (struct stopping){0};
    run_set_free(&rounds->run_set);
    run_set_init(&rounds->run_set);
}

/* Whether the next pair is also run alone, for its wall time. With --runs auto the last look says
 * if more of those are needed. A set number of runs may end before a look, so its first all are. */
static bool is_due_alone(const struct rounds *rounds)
{
    return rounds->is_together &&
           (rounds->count % ALONE_EVERY == 0 || rounds->stopping.needs_wall ||
            (!rounds->options->is_auto && rounds->count < FIRST_LOOK));
}

static bool has_warning(const struct notes *notes)
{
    return notes->count && notes_by_rank(notes, 0)->is_warning;
}

static bool keep_round(struct rounds *rounds, const struct round *round, struct error *err)
{
    const struct session *session = &rounds->session;
    bool ok = true;
    for (size_t i = 0; ok && i < session->count; i++) {
        struct notes notes = {0};
        ARRAY_PUSH(rounds->files, (struct buffer){0});
        ok = session_save(session, &round->runs[i], &notes,
                          &rounds->files.items[rounds->files.count - 1], err) &&
             (session->count == 1 || judging_add_run(session->job->settings, &rounds->run_set,
                                                     (enum side)i, &round->runs[i], err));
        if (!rounds->count && (!rounds->options->is_repeat || has_warning(&notes)))
            job_print_notes(&notes);
        notes_free(&notes);
    }
    rounds->count++;
    return ok;
}

static bool add_round(struct rounds *rounds, struct error *err)
{
    const struct record_options *options = rounds->options;
    if (options->log)
        recording_empty_log(options->log);
    if (!rounds->count && !options->is_repeat)
        session_say_plan(&rounds->session);
    if (isatty(STDERR_FILENO) && options->is_auto && !options->log)
        job_say("pair %zu", rounds->count + 1);
    else if (isatty(STDERR_FILENO) && !options->log)
        job_say("run %zu of %zu", rounds->count + 1, options->runs);
    struct round round = {.index = rounds->count,
                          .is_together = rounds->is_together,
                          .is_also_alone = is_due_alone(rounds)};
    if (rounds->session.count == SIDES)
        round.pairing = (struct pairing){.id = rounds->first_pair_id + rounds->count,
                                         .is_sequential = options->is_auto};
    bool ok = round_record(&round, &rounds->session, err);
    if (round.end == ROUND_NEEDS_TURNS)
        rounds->trouble = round.trouble;
    /* A head that fails only now and then must not go unmentioned, so this is saved with the runs.
     */
    if (*rounds->trouble.text)
        notes_add(&round.runs[HEAD].notes,
                  (struct note){NULL, "the commands cannot run at once, so they take turns",
                                rounds->trouble.text, true});
    if (ok && round.end == ROUND_RECORDED)
        ok = keep_round(rounds, &round, err);
    else
        forget_rounds(rounds);
    rounds->is_together &= round.end != ROUND_NEEDS_TURNS;
    round_free(&round);
    return ok;
}

/* Runs in turn have their wall time anyway, so a set number of those has nothing to decide. */
static void look(struct rounds *rounds)
{
    if (rounds->session.count < SIDES || !(rounds->options->is_auto || rounds->is_together))
        return;
    rounds->stopping = comparison_look(&rounds->run_set, &rounds->session.job->settings->compare);
    rounds->stopping.is_settled &= rounds->count >= FIRST_LOOK;
}

/* With --runs auto, a round is not begun if it would end too late, going by the last. */
static bool record_rounds(struct rounds *rounds, struct error *err)
{
    const struct record_options *options = rounds->options;
    const size_t fewest_pairs = 2;
    while (rounds->count < options->runs) {
        uint64_t start = monotonic_ns();
        size_t due = sequence_next_look(rounds->count);
        if (!add_round(rounds, err))
            return false;
        if (rounds->count == due || rounds->count == 1)
            look(rounds);
        uint64_t now = monotonic_ns();
        bool is_late = rounds->count >= fewest_pairs && now + (now - start) > rounds->deadline;
        if (options->is_auto && (rounds->stopping.is_settled || is_late))
            break;
    }
    return true;
}

/* It only adds to a finding, so a recorder that cannot see waits is no failure. */
static bool record_waits(struct rounds *rounds, enum side side, struct error *err)
{
    struct session *session = &rounds->session;
    struct capture_options options = session_options(session);
    options.sampling = plan_waits(options.sampling.call_graph);
    struct profile profile;
    struct notes notes = {0};
    struct error ignored;
    profile_init(&profile);
    struct capture capture = session_capture_of(session, side, &profile);
    if (capture_runs(&capture, 1, &options, &ignored) && capture.end == RUN_SUCCEEDED) {
        profile.inputs.items[0].pairing.is_of_waits = true;
        session_save(session, &profile, &notes, &rounds->waits[side], &ignored);
    }
    notes_free(&notes);
    profile_free(&profile);
    return session_check_signal(session, &capture, err);
}

static bool is_waiting(struct rounds *rounds)
{
    struct comparison comparison;
    comparison_build(&comparison, &rounds->run_set, NULL, &rounds->session.job->settings->compare);
    bool waits = comparison.verdict.gates.is_waiting;
    comparison_free(&comparison);
    return waits;
}

static bool explain_waiting(struct rounds *rounds, struct error *err)
{
    const unsigned blind_to_waits = BLIND_TO_KERNEL_TIME | BLIND_TO_KERNEL_FRAMES | BLIND_TO_STACKS;
    if (rounds->session.count < SIDES ||
        event_is_derived(rounds->session.job->settings->view.event) ||
        (profile_sum_of_inputs(&rounds->run_set.profile).blind_spots & blind_to_waits))
        return true;
    if (!is_waiting(rounds))
        return true;
    job_say("wall time is up, so one more run of each command looks for what it waits on");
    return record_waits(rounds, BASE, err) && record_waits(rounds, HEAD, err);
}

static bool write_folder(struct rounds *rounds, size_t target, struct run_folder *folder,
                         struct error *err)
{
    struct registry *texts = &rounds->session.job->texts;
    if (!output_make_directory(folder->directory, err))
        return false;
    for (size_t i = 0; i < MOST_PAIRS; i++) {
        const char *path = registry_format(texts, "%s/" RUN_FILE, folder->directory, i + 1);
        /* Further runs from an earlier recording would be taken for part of this one. */
        if (i >= rounds->count) {
            unlink(path);
            continue;
        }
        ARRAY_PUSH(folder->saved, path);
        if (!output_write(path, &rounds->files.items[i * rounds->session.count + target], err))
            return false;
    }
    const char *path = registry_format(texts, "%s/" WAITS_FILE, folder->directory);
    unlink(path);
    if (!rounds->waits[target].size)
        return true;
    ARRAY_PUSH(folder->saved, path);
    return output_write(path, &rounds->waits[target], err);
}

/* On a shared CPU, a scheduler event would mostly show the two commands preempting each other. */
static bool may_share_a_cpu(const struct settings *settings)
{
    if (!settings->record.together || trace_kind_of(span_of(settings->record.event)) == TRACE_NONE)
        return settings->record.together;
    job_say("warning: the commands take turns, since sharing a CPU would change this event");
    return false;
}

/* No other recording has pairs with these ids: each takes far more than a nanosecond. */
static uint64_t first_pair_id(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return ns_of(now);
}

bool runs_record(struct job *job, const struct target *targets, struct run_folder *folders,
                 size_t count, struct error *err)
{
    const struct settings *settings = job->settings;
    if (!output_prepare(settings->output, OUTPUT_DIRECTORY, err))
        return false;
    struct rounds rounds = {.options = &settings->record,
                            .is_together = may_share_a_cpu(settings),
                            .first_pair_id = first_pair_id(),
                            .deadline = monotonic_ns() + settings->record.max_time_ns};
    run_set_init(&rounds.run_set);
    bool ok = session_open(&rounds.session, job, targets, count, err) &&
              record_rounds(&rounds, err) && explain_waiting(&rounds, err);
    for (size_t i = 0; i < count; i++)
        folders[i].failure = rounds.session.failures[i];
    for (size_t i = 0; ok && i < count; i++)
        ok = write_folder(&rounds, i, &folders[i], err);
    forget_rounds(&rounds);
    run_set_free(&rounds.run_set);
    free(rounds.files.items);
    for (enum side side = BASE; side < SIDES; side++)
        buffer_free(&rounds.waits[side]);
    session_close(&rounds.session);
    return ok;
}
