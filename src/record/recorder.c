#include "src/record/recorder.h"

#include "aggregate/base/buffer.h"

/* perf comes last, so it is chosen only for what the others do not accept. */
static const struct recorder *const RECORDERS[] = {&BUILTIN_RECORDER, &PTRACE_RECORDER,
                                                   &TIMING_RECORDER, &PERF_RECORDER};

const struct recorder *recorder_at(size_t index)
{
    return index < COUNT_OF(RECORDERS) ? RECORDERS[index] : NULL;
}

static bool start(const struct recorder *recorder, struct recording *recording, struct error *err)
{
    if (recording->sampling->is_frequency_usual && recorder->usual_frequency)
        recording->sampling->frequency = recorder->usual_frequency;
    return recorder->start(recording, err);
}

static bool start_first(const struct recorder **recorder, struct recording *recording,
                        struct buffer *causes)
{
    struct error cause;
    for (size_t i = 0; (*recorder = recorder_at(i)); i++) {
        if (!(*recorder)->accepts(recording->sampling, &cause))
            continue;
        if (start(*recorder, recording, &cause))
            return true;
        buffer_printf(causes, "%s%s", causes->size ? "; " : "", cause.text);
    }
    return false;
}

bool recorder_start(const struct recorder **recorder, struct recording *recording,
                    struct error *refusals, struct error *err)
{
    refusals->text[0] = 0;
    if (*recorder)
        return ((*recorder)->accepts(recording->sampling, err) ||
                fail_within(err, "--recorder %s", (*recorder)->name)) &&
               start(*recorder, recording, err);
    struct buffer causes = {0};
    bool ok = start_first(recorder, recording, &causes);
    error_set(ok ? refusals : err, "%s", buffer_text(&causes));
    buffer_free(&causes);
    return ok;
}

bool sampling_stack_bytes(const struct sampling *sampling, size_t otherwise, size_t *bytes,
                          struct error *err)
{
    const size_t as_in_perf = 8192;
    struct span method = span_of(sampling->call_graph ? sampling->call_graph : "");
    uint64_t size;
    if (!sampling->call_graph)
        *bytes = otherwise;
    else if (span_is(method, "fp"))
        *bytes = 0;
    else if (span_is(method, "dwarf"))
        *bytes = as_in_perf;
    else if (span_take(&method, "dwarf,") && span_to_decimal(method, &size) && size &&
             size <= MOST_STACK_BYTES)
        *bytes = (size_t)(size + 7) / 8 * 8;
    else
        return fail(err, "--call-graph must be fp, dwarf or dwarf,BYTES with at most %d, not '%s'",
                    MOST_STACK_BYTES, sampling->call_graph);
    return true;
}

bool sampling_require_clock(const struct sampling *sampling, struct error *err)
{
    static const char *const events[] = {"cpu-clock", "task-clock", "cycles", "cpu-cycles", NULL};
    size_t ignored;
    if (!span_is_any(span_of(sampling->event), events))
        return fail(err, "it records only cpu-clock or task-clock, not %s", sampling->event);
    return sampling_stack_bytes(sampling, 0, &ignored, err);
}

struct event *sampling_clock(const struct sampling *sampling, struct profile *profile)
{
    const char *name = strcmp(sampling->event, "task-clock") == 0 ? "task-clock" : "cpu-clock";
    return profile_event(profile, profile_copy_text(profile, name), UNIT_NANOSECONDS);
}
