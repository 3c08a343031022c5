#include "src/input/jfr/samples.h"

#include <inttypes.h>
#include <stdlib.h>

#include "src/input/jfr/stacks.h"

enum role {
    /* Samples come first, in the order in which they may be the default event. */
    EXECUTION,
    CPU_TIME,
    WALL_CLOCK,
    NEW_TLAB,
    OUTSIDE_TLAB,
    ALLOCATION,
    MALLOC,
    MONITOR,
    PARK,
    NATIVE_METHOD,
    SETTING,
    JVM,
    LOST_SAMPLES,
    LOST_BYTES,
    OTHER,
    SAMPLE_ROLES = SETTING,
};

static const struct {
    const char *type;
    const char *event; /* NULL where the settings name it. */
    enum unit unit;
    const char *weight; /* The field that has it, in bytes or ticks. */
} ROLES[OTHER] = {
    [EXECUTION] = {.type = "jdk.ExecutionSample"},
    [CPU_TIME] = {"jdk.CPUTimeSample", "cpu-time", UNIT_NANOSECONDS, "samplingPeriod"},
    [WALL_CLOCK] = {.type = "profiler.WallClockSample"},
    [NEW_TLAB] = {"jdk.ObjectAllocationInNewTLAB", "alloc", UNIT_BYTES, "tlabSize"},
    [OUTSIDE_TLAB] = {"jdk.ObjectAllocationOutsideTLAB", "alloc", UNIT_BYTES, "allocationSize"},
    [ALLOCATION] = {"jdk.ObjectAllocationSample", "alloc", UNIT_BYTES, "weight"},
    [MALLOC] = {"profiler.Malloc", "malloc", UNIT_BYTES, "size"},
    [MONITOR] = {"jdk.JavaMonitorEnter", "lock", UNIT_NANOSECONDS, "duration"},
    [PARK] = {"jdk.ThreadPark", "park", UNIT_NANOSECONDS, "duration"},
    [NATIVE_METHOD] = {"jdk.NativeMethodSample", "native", UNIT_SAMPLES, NULL},
    [SETTING] = {.type = "jdk.ActiveSetting"},
    [JVM] = {.type = "jdk.JVMInformation"},
    [LOST_SAMPLES] = {.type = "jdk.CPUTimeSamplesLost"},
    [LOST_BYTES] = {.type = "jdk.DataLoss"},
};

struct chunk_reader {
    struct jfr_samples *samples;
    const struct jfr_chunk *chunk;
    enum role *roles; /* By the index of a type. */
    bool has[OTHER + 1];
    struct {
        struct event *event;
        uint64_t period;
    } targets[SAMPLE_ROLES];
    struct jfr_stacks stacks;
    struct buffer scratch;
};

static enum role *find_roles(const struct jfr_types *types)
{
    enum role *roles = alloc_zeroed(types->by_id.count, sizeof *roles);
    for (size_t i = 0; i < types->by_id.count; i++) {
        const struct jfr_type *type = types->by_id.items[i];
        while (roles[i] < OTHER && strcmp(type->name, ROLES[roles[i]].type) != 0)
            roles[i]++;
    }
    return roles;
}

static void read_fact(struct chunk_reader *reader, enum role role, struct jfr_value value)
{
    struct jfr_samples *samples = reader->samples;
    if (role == SETTING) {
        /* Joined files may come from different recorders. */
        if (!reader->has[SETTING])
            samples->settings = (struct jfr_settings){0};
        jfr_settings_apply(&samples->settings, value, samples->collector->profile,
                           &reader->scratch);
    } else if (role == JVM) {
        samples->pid = (int32_t)jfr_get_integer(value, "pid");
        collector_set_fact(samples->collector, FACT_COMMAND,
                           jfr_text(jfr_get(value, "javaArguments"), &reader->scratch));
    } else if (role == LOST_SAMPLES) {
        samples->lost_samples += (uint32_t)jfr_get_integer(value, "lostSamples");
    } else {
        samples->lost_bytes += jfr_get_integer(value, "amount");
    }
}

/* Most other events, such as those of the garbage collector, could be in no flame graph. */
static void count_if_it_has_stack(struct chunk_reader *reader, const struct jfr_event *event)
{
    struct jfr_samples *samples = reader->samples;
    struct jfr_value value = {.chunk = reader->chunk, .type = event->type, .at = event->body};
    if (jfr_get(value, "stackTrace").type && !samples->unread++)
        samples->first_unread = profile_copy_text(samples->collector->profile, event->type->name);
}

/* The first pass, since the settings may come after the samples. */
static bool survey(struct chunk_reader *reader, struct error *err)
{
    struct jfr_event event;
    struct jfr_value value;
    for (size_t position = 0; jfr_chunk_next(reader->chunk, &position, &event);) {
        if (!event.type) {
            reader->samples->undeclared++;
            continue;
        }
        enum role role = reader->roles[registry_index(event.type)];
        if (role == OTHER) {
            count_if_it_has_stack(reader, &event);
        } else if (role >= SAMPLE_ROLES) {
            if (!jfr_value_of(reader->chunk, &event, &value, err))
                return false;
            read_fact(reader, role, value);
        }
        reader->has[role] = true;
    }
    return true;
}

static struct jfr_sampling sampling_of(const struct chunk_reader *reader, enum role role)
{
    if (role == EXECUTION)
        return jfr_settings_execution(&reader->samples->settings);
    if (role == WALL_CLOCK)
        return jfr_settings_wall(&reader->samples->settings);
    /* The two kinds of allocation event count the same bytes, so they must stay apart. */
    bool is_second = role == ALLOCATION && (reader->has[NEW_TLAB] || reader->has[OUTSIDE_TLAB]);
    return (struct jfr_sampling){is_second ? "alloc-sample" : ROLES[role].event, ROLES[role].unit,
                                 1};
}

/* The first event that has samples is the default. That of execution samples is listed even if it
 * has none so far, as a later chunk may bring some. */
static void list_events(struct chunk_reader *reader)
{
    struct profile *profile = reader->samples->collector->profile;
    reader->has[WALL_CLOCK] |= reader->has[EXECUTION] && reader->samples->settings.has_wall;
    for (enum role role = 0; role < SAMPLE_ROLES; role++) {
        struct jfr_sampling sampling = sampling_of(reader, role);
        const char *name = profile_copy_text(profile, sampling.name);
        bool is_listed = registry_find(&profile->events, &name, sizeof name);
        if (reader->has[role] || (role == EXECUTION && !is_listed))
            reader->targets[role].event = profile_event(profile, name, sampling.unit);
        reader->targets[role].period = sampling.period;
    }
}

/* Where async-profiler samples both the CPU and the wall clock, only the latter gives a state. */
static bool is_of_wall_clock(struct chunk_reader *reader, struct jfr_value sample)
{
    return reader->samples->settings.has_wall &&
           !span_is(jfr_text(jfr_get(sample, "state"), &reader->scratch), "STATE_DEFAULT");
}

static struct tally tally_of(const struct chunk_reader *reader, enum role role,
                             struct jfr_value sample)
{
    if (!ROLES[role].weight) {
        /* One event can stand for a run of samples of a sleeping thread. */
        uint64_t count = role == WALL_CLOCK ? (uint32_t)jfr_get_integer(sample, "samples") : 0;
        count = count ? count : 1;
        return (struct tally){count, unit_convert(count, reader->targets[role].period)};
    }
    uint64_t weight = jfr_get_integer(sample, ROLES[role].weight);
    if (role == NEW_TLAB && !weight)
        weight = jfr_get_integer(sample, "allocationSize");
    if (ROLES[role].unit == UNIT_NANOSECONDS)
        weight = jfr_duration_ns(&reader->chunk->header, weight);
    return (struct tally){1, weight};
}

static void add_sample(struct chunk_reader *reader, enum role role, struct jfr_value sample)
{
    struct jfr_samples *samples = reader->samples;
    struct collector *collector = samples->collector;
    if (role == EXECUTION && is_of_wall_clock(reader, sample))
        role = WALL_CLOCK;
    struct sample_origin origin = collector_origin_of(reader->targets[role].event);
    uint64_t time = jfr_time_ns(&reader->chunk->header, jfr_get_integer(sample, "startTime"));
    /* A wait may have begun before the recording did. */
    origin.time = time > collector->start_time ? time : collector->start_time;
    if (!collector_selects(collector, origin.time, NO_ID))
        return;
    origin.pid = samples->pid > 0 ? samples->pid : NO_ID;
    origin.tally = tally_of(reader, role, sample);
    struct jfr_value trace = jfr_get(sample, "stackTrace");
    struct jfr_value thread = jfr_get(sample, "sampledThread");
    jfr_stacks_add(&reader->stacks, &origin, thread.type ? thread : jfr_get(sample, "eventThread"),
                   trace);
    samples->without_stack += trace.is_dangling;
    samples->truncated += origin.truncated;
    samples->in_java += role == EXECUTION;
    samples->in_native += role == NATIVE_METHOD;
}

static bool add_samples(struct chunk_reader *reader, struct error *err)
{
    struct jfr_event event;
    struct jfr_value sample;
    for (size_t position = 0; jfr_chunk_next(reader->chunk, &position, &event);) {
        enum role role = event.type ? reader->roles[registry_index(event.type)] : OTHER;
        if (role >= SAMPLE_ROLES || !reader->has[role])
            continue;
        if (!jfr_value_of(reader->chunk, &event, &sample, err))
            return false;
        add_sample(reader, role, sample);
    }
    return true;
}

bool jfr_samples_read(struct jfr_samples *samples, const struct jfr_chunk *chunk, struct error *err)
{
    struct chunk_reader reader = {.samples = samples,
                                  .chunk = chunk,
                                  .roles = find_roles(&chunk->types),
                                  .stacks.collector = samples->collector};
    bool ok = survey(&reader, err);
    if (ok)
        list_events(&reader);
    ok = ok && add_samples(&reader, err);
    jfr_stacks_free(&reader.stacks);
    buffer_free(&reader.scratch);
    free(reader.roles);
    return ok;
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void report_damage(const struct jfr_samples *samples)
{
    struct collector *collector = samples->collector;
    collector->input.skipped += samples->undeclared;
    collector->input.damaged |= samples->without_stack > 0;
    if (samples->undeclared)
        collector_warn(collector, NO_QUOTE, "skipped %" PRIu64 " event%s of no declared type",
                       samples->undeclared, plural(samples->undeclared));
    if (samples->without_stack)
        collector_warn(collector, NO_QUOTE,
                       "the file lacks the stack traces of %" PRIu64
                       " sample%s, which are kept with no frames",
                       samples->without_stack, plural(samples->without_stack));
    if (samples->lost_samples)
        collector_warn(collector, NO_QUOTE, "the JVM lost %" PRIu64 " sample%s of CPU time",
                       samples->lost_samples, plural(samples->lost_samples));
    if (samples->lost_bytes)
        collector_warn(collector, NO_QUOTE, "the JVM lost %" PRIu64 " bytes of events",
                       samples->lost_bytes);
}

void jfr_samples_report(const struct jfr_samples *samples)
{
    report_damage(samples);
    if (samples->in_java && samples->in_native > samples->in_java)
        collector_note(samples->collector, NO_QUOTE,
                       "more samples are in native methods (%" PRIu64
                       ") than in Java code (%" PRIu64
                       "); they may be working or waiting, and only --event native shows them",
                       samples->in_native, samples->in_java);
    if (samples->truncated)
        collector_note(samples->collector, NO_QUOTE,
                       "the JVM truncated the stack of %" PRIu64
                       " sample%s; -XX:FlightRecorderOptions:stackdepth=2048 keeps more",
                       samples->truncated, plural(samples->truncated));
    if (samples->unread)
        collector_note(samples->collector, span_of(samples->first_unread),
                       "left out %" PRIu64
                       " event%s of other kinds that have stacks, starting with",
                       samples->unread, plural(samples->unread));
}
