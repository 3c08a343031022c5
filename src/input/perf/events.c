#include "src/input/perf/events.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/model/event_name.h"
#include "src/input/perf/off_cpu.h"

enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT, TYPE_CACHE, TYPE_RAW };
enum { SOFTWARE_DUMMY = 9, DEFAULT_MAX_STACK = 127 };

static const char *const HARDWARE_NAMES[] = {
    "cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branches",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend",
    "stalled-cycles-backend",
    "ref-cycles",
};

static const char *const SOFTWARE_NAMES[] = {
    "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
    "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
    "emulation-faults", "dummy",        "bpf-output",
};

void sample_parts_free(struct sample_parts *parts)
{
    free(parts->chain.items);
    free(parts->counters.items);
    free(parts->branches.items);
}

void perf_events_add_id(struct perf_events *events, size_t index, uint64_t id)
{
    if (index < events->attrs.count)
        flat_table_put(&events->by_id, id, (uint32_t)index + 1);
}

void perf_events_add_build_id(struct perf_events *events, struct span path, enum cpu_mode mode,
                              struct build_id id)
{
    events->has_build_ids = true;
    symbolizer_apply(events->reading->symbolizer,
                     &(struct record){.type = RECORD_BUILD_ID, .build_id = {path, mode, id}});
}

struct perf_attr *perf_events_find(struct perf_events *events, uint64_t id)
{
    if (events->attrs.count == 1)
        return events->attrs.items;
    uint32_t found = flat_table_get(&events->by_id, id);
    if (!found && !id)
        found = events->attrs.count > 0;
    return found ? &events->attrs.items[found - 1] : NULL;
}

struct perf_attr *perf_events_find_or_assume(struct perf_events *events, uint64_t id)
{
    if (!events->attrs.count)
        ARRAY_PUSH(events->attrs, (struct perf_attr){.name = UNNAMED_EVENT, .sample_id_all = true});
    struct perf_attr *attr = perf_events_find(events, id);
    events->unmatched += !attr;
    return attr;
}

static const char *standard_name(struct profile *profile, const struct perf_attr *attr,
                                 bool simpleperf)
{
    uint32_t number = (uint32_t)attr->config, core_kind = (uint32_t)(attr->config >> 32);
    if (attr->type == TYPE_HARDWARE && number < COUNT_OF(HARDWARE_NAMES)) {
        const char *name = simpleperf && number == 0 ? "cpu-cycles" : HARDWARE_NAMES[number];
        return core_kind ? profile_format(profile, "cpu_%" PRIu32 "/%s/", core_kind, name) : name;
    }
    if (attr->type == TYPE_SOFTWARE && attr->config < COUNT_OF(SOFTWARE_NAMES))
        return SOFTWARE_NAMES[attr->config];
    if (attr->type == TYPE_TRACEPOINT)
        return profile_format(profile, "tracepoint-%" PRIu64, attr->config);
    if (attr->type == TYPE_RAW)
        return profile_format(profile, "r%" PRIx64, attr->config);
    return profile_format(profile, "event-%" PRIu32 "-0x%" PRIx64, attr->type, attr->config);
}

static bool find_name(struct span name, const char *const *names, size_t count, uint64_t *index)
{
    for (*index = 0; *index < count; ++*index)
        if (span_is(name, names[*index]))
            return true;
    return false;
}

bool perf_standard_event(struct span name, uint32_t *type, uint64_t *config)
{
    span_take(&name, span_is(name, "cpu-cycles") ? "cpu-" : "");
    bool is_hardware = find_name(name, HARDWARE_NAMES, COUNT_OF(HARDWARE_NAMES), config);
    *type = is_hardware ? TYPE_HARDWARE : TYPE_SOFTWARE;
    return is_hardware || find_name(name, SOFTWARE_NAMES, COUNT_OF(SOFTWARE_NAMES), config);
}

static const char *tracepoint_name(const struct perf_events *events, const struct perf_attr *attr)
{
    return attr->type == TYPE_TRACEPOINT ? tracepoints_name(&events->tracepoints, attr->config)
                                         : NULL;
}

static const char *full_name(struct perf_events *events, const struct perf_attr *attr)
{
    struct profile *profile = events->reading->profile;
    const char *name = attr->name ? attr->name : tracepoint_name(events, attr);
    name = name ? name : standard_name(profile, attr, events->simpleperf);
    /* perf's names hold their modifiers; simpleperf's and ours do not. */
    bool add_modifier =
        attr->exclude_user != attr->exclude_kernel &&
        (!attr->name || (events->simpleperf && span_is(event_base_name(span_of(name)), name)));
    const char *modifier = attr->exclude_kernel ? ":u" : ":k";
    return profile_format(profile, "%s%s", name, add_modifier ? modifier : "");
}

static void publish(struct perf_events *events, struct perf_attr *attr)
{
    struct name_use {
        const char *name;
        size_t times;
    };
    struct profile *profile = events->reading->profile;
    const char *name = full_name(events, attr);
    enum unit unit = event_unit(span_of(name));
    if (attr->type == TYPE_SOFTWARE && attr->config <= 1)
        unit = UNIT_NANOSECONDS;
    /* Two events with one name each saw the whole run, so adding them would count it twice. */
    struct name_use *use = registry_intern(&events->names_in_use, &name, sizeof name, sizeof *use);
    const char *tracepoint = tracepoint_name(events, attr);
    attr->trace_kind =
        use->times ? TRACE_NONE : trace_kind_of(span_of(tracepoint ? tracepoint : name));
    attr->is_off_cpu = span_is(event_base_name(span_of(name)), PERF_OFF_CPU);
    if (++use->times > 1)
        name = profile_format(profile, "%s#%zu", name, use->times);
    attr->event = profile_event(profile, name, unit);
}

/* In the recording's order, which decides the default event. */
static void publish_all(struct perf_events *events)
{
    for (; events->published < events->attrs.count; events->published++) {
        struct perf_attr *attr = &events->attrs.items[events->published];
        if (attr->type != TYPE_SOFTWARE || attr->config != SOFTWARE_DUMMY)
            publish(events, attr);
    }
}

struct event *perf_events_event(struct perf_events *events, struct perf_attr *attr)
{
    publish_all(events);
    if (!attr->event)
        publish(events, attr);
    return attr->event;
}

uint64_t perf_attr_fixed_weight(const struct perf_attr *attr)
{
    return attr->period && !attr->by_frequency ? attr->period : 1;
}

/* The CPU's own record of the open calls replaces the callers in the chain's user part. */
static void use_lbr_call_stack(struct perf_events *events)
{
    size_t marker = 0;
    while (marker < events->parts.chain.count && events->parts.chain.items[marker] != CHAIN_USER)
        marker++;
    if (marker + 2 > events->parts.chain.count)
        return;
    events->parts.chain.count = marker + 2;
    /* An entry is the call itself, so one byte on it looks like a return address. */
    for (size_t i = 0; i < events->parts.branches.count && events->parts.branches.items[i]; i++)
        ARRAY_PUSH(events->parts.chain, events->parts.branches.items[i] + 1);
}

static void submit_counters(struct perf_events *events, struct perf_attr *leader,
                            struct record *sample)
{
    struct last_count {
        uint64_t id, tid, value;
    };
    for (size_t i = 0; i < events->parts.counters.count; i++) {
        struct counter counter = events->parts.counters.items[i];
        struct perf_attr *attr = perf_events_find(events, counter.id);
        uint64_t key[] = {counter.id, leader->inherit ? (uint32_t)sample->tid : 0};
        struct last_count *last =
            registry_intern(&events->last_counts, key, sizeof key, sizeof *last);
        /* A total that fell belongs to a new thread with an old tid. */
        sample->sample.weight = counter.value - (counter.value >= last->value ? last->value : 0);
        last->value = counter.value;
        events->unmatched += !attr;
        if (attr && sample->sample.weight) {
            sample->sample.event = perf_events_event(events, attr);
            symbolizer_apply(events->reading->symbolizer, sample);
        }
    }
}

uint32_t perf_events_depth_limit(const struct perf_events *events, const struct perf_attr *attr)
{
    /* simpleperf unwinds for itself, with no such limit. */
    if (events->simpleperf)
        return 0;
    return attr->max_stack ? attr->max_stack : DEFAULT_MAX_STACK;
}

static void forget_sample(struct perf_events *events)
{
    events->parts.chain.count = events->parts.counters.count = events->parts.branches.count =
        events->parts.raw.size = 0;
}

void perf_events_submit(struct perf_events *events, struct perf_attr *attr, struct record *sample)
{
    if (events->parts.branches.count && (attr->branch_sample_type & BRANCH_CALL_STACK))
        use_lbr_call_stack(events);
    sample->sample.unwound = events->unwound;
    sample->sample.depth_limit = perf_events_depth_limit(events, attr);
    sample->sample.event = events->parts.counters.count ? NULL : perf_events_event(events, attr);
    bool is_whole = !attr->is_off_cpu || perf_off_cpu_complete(events, sample);
    sample->sample.chain = (struct chain){events->parts.chain.items, events->parts.chain.count};
    if (!is_whole) {
        events->undecoded++;
    } else if (events->parts.counters.count) {
        submit_counters(events, attr, sample);
    } else {
        sample->sample.trace.kind = attr->trace_kind;
        if (attr->trace_kind && attr->type == TYPE_TRACEPOINT)
            tracepoints_decode(&events->tracepoints, attr->config, events->parts.raw,
                               events->reading->profile, &sample->sample.trace);
        symbolizer_apply(events->reading->symbolizer, sample);
    }
    forget_sample(events);
}

bool perf_events_copy_stacks(const struct perf_events *events)
{
    for (size_t i = 0; i < events->attrs.count; i++)
        if (events->attrs.items[i].sample_type & SAMPLE_STACK_USER)
            return true;
    return false;
}

static bool is_switch(const struct perf_events *events, const struct perf_attr *attr)
{
    const char *name = tracepoint_name(events, attr);
    return name && trace_kind_of(span_of(name)) == TRACE_SWITCH;
}

bool perf_events_have_switches(const struct perf_events *events)
{
    for (size_t i = 0; i < events->attrs.count; i++)
        if (is_switch(events, &events->attrs.items[i]))
            return true;
    return false;
}

void perf_events_survey(struct perf_events *events, const struct perf_attr *attr, int32_t tid,
                        struct switch_survey *survey)
{
    struct trace_fields fields = {.kind = TRACE_SWITCH};
    if (!survey->saw_sample && is_switch(events, attr)) {
        tracepoints_decode(&events->tracepoints, attr->config, events->parts.raw,
                           events->reading->profile, &fields);
        switch_survey_add_sample(survey, tid, &fields);
    }
    forget_sample(events);
}

void perf_events_finish(struct perf_events *events)
{
    struct collector *collector = events->reading->collector;
    publish_all(events);
    for (size_t i = 0; i < events->attrs.count; i++) {
        const struct perf_attr *attr = &events->attrs.items[i];
        if (attr->type == TYPE_TRACEPOINT && attr->trace_kind &&
            (attr->by_frequency || attr->period > 1))
            collector_warn(collector, span_of(attr->event->name),
                           "times and bytes need every event, but only some were recorded (perf's "
                           "-c 1 records all) of");
    }
    collector->input.skipped += events->unmatched + events->undecoded;
    if (events->undecoded)
        collector_warn(collector, NO_QUOTE,
                       "skipped %" PRIu64 " off-CPU samples whose raw data is cut short",
                       events->undecoded);
    if (events->unmatched)
        collector_warn(collector, NO_QUOTE,
                       "skipped %" PRIu64 " samples whose id belongs to no recorded event",
                       events->unmatched);
    free(events->attrs.items);
    flat_table_free(&events->by_id);
    registry_free(&events->names_in_use);
    registry_free(&events->last_counts);
    tracepoints_free(&events->tracepoints);
    sample_parts_free(&events->parts);
}
