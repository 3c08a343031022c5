#include "src/cli/record_round.h"

#include <errno.h>
#include <unistd.h>

#include "src/record/schedule.h"

static bool record_in_turn(struct round *round, struct session *session, struct error *err)
{
    struct capture_options options = session_options(session);
    for (size_t i = 0; i < session->count && round->end == ROUND_RECORDED; i++) {
        if (!session_record(session, i, &options, &round->runs[i], err))
            return false;
        if (session_improve_plan(session, &round->runs[i]))
            round->end = ROUND_REPLANNED;
    }
    return true;
}

/* Both commands succeeded in their warm-ups, so sharing is the likely cause of any trouble. */
static bool check_sharing(struct session *session, const struct capture *capture, struct error *why)
{
    struct measures alone = session->warm_ups[capture->target - session->targets];
    if (capture->end == RUN_TIMED_OUT)
        error_set(why, "it takes far too long on a shared CPU");
    else if (capture->end != RUN_SUCCEEDED)
        *why = capture->cause;
    else if (schedule_sees_spinning(alone, profile_sum_of_inputs(capture->profile).measures))
        error_set(why, "its threads take several times the CPU time on one CPU, as if they spin");
    else
        return true;
    return fail_within(why, "%s", target_name(capture->target, &session->job->texts));
}

/* `captures` get the runs in the order in which they started. */
static bool try_together(struct round *round, struct session *session, struct capture *captures,
                         struct error *why)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return fail(why, "the CPUs cannot be listed: %s", strerror(errno));
    struct placement placement = schedule_place(round->index, &allowed, (size_t)getpid());
    struct capture_options options = session_options(session);
    options.cpus = &placement.cpu;
    options.timeout_ns = schedule_time_limit(session->warm_ups[BASE], session->warm_ups[HEAD]);
    for (size_t side = BASE; side < SIDES; side++)
        captures[side ^ placement.is_head_first] =
            session_capture_of(session, side, &round->runs[side]);
    return capture_runs(captures, SIDES, &options, why) &&
           check_sharing(session, &captures[0], why) && check_sharing(session, &captures[1], why);
}

static bool record_together(struct round *round, struct session *session, struct error *err)
{
    struct capture captures[SIDES] = {session_capture_of(session, BASE, NULL)};
    bool is_sound = try_together(round, session, captures, &round->trouble);
    if (!session_check_signal(session, &captures[0], err))
        return false;
    if (!is_sound) {
        round->end = ROUND_NEEDS_TURNS;
    } else if (session_improve_plan(session, &round->runs[BASE]) ||
               session_improve_plan(session, &round->runs[HEAD])) {
        round->end = ROUND_REPLANNED;
    }
    return true;
}

/* The warm-ups were alone, so they can spare the first pair its runs alone, if neither shows a cold
 * start. */
static bool may_use_warm_ups(const struct round *round, const struct session *session)
{
    for (size_t side = BASE; side < SIDES; side++)
        if (round->index ||
            !schedule_sees_warm_start(session->warm_ups[side],
                                      profile_sum_of_inputs(&round->runs[side]).measures))
            return false;
    return true;
}

static bool measure_alone(struct round *round, struct session *session, struct error *err)
{
    bool uses_warm_ups = may_use_warm_ups(round, session);
    for (size_t i = 0; i < SIDES; i++) {
        size_t side = (i + round->index) % SIDES;
        struct measures *alone = &round->runs[side].inputs.items[0].pairing.alone;
        if (uses_warm_ups)
            *alone = session->warm_ups[side];
        else if (!session_measure(session, side, alone, err))
            return false;
    }
    return true;
}

bool round_record(struct round *round, struct session *session, struct error *err)
{
    for (size_t i = 0; i < SIDES; i++)
        profile_init(&round->runs[i]);
    if (!(round->is_together ? record_together : record_in_turn)(round, session, err))
        return false;
    if (round->end != ROUND_RECORDED)
        return true;
    for (size_t i = 0; i < session->count; i++)
        round->runs[i].inputs.items[0].pairing = round->pairing;
    return !round->is_also_alone || measure_alone(round, session, err);
}

void round_free(struct round *round)
{
    for (size_t i = 0; i < SIDES; i++)
        profile_free(&round->runs[i]);
}
