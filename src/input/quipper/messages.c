#include "src/input/quipper/messages.h"

#include <inttypes.h>
#include <sys/sysmacros.h>

#include "aggregate/names/module_path.h"
#include "render/store/wire.h"
#include "src/input/perf/features.h"

/* Names whose meaning we need, by the first eight bytes of their MD5. */
static const struct {
    uint64_t hash;
    const char *name;
} KNOWN_HASHES[] = {
    {0xd41d8cd98f00b204, ""},
    {0x03e4c3afbaa43007, KERNEL_PATH},
    {0x89a5880a1199cc1a, KERNEL_PATH "_text"},
    {0xa519167c73d21118, KERNEL_PATH "_stext"},
    {0x9f465e3e447a83ff, "//anon"},
};

/* A name that was stripped for privacy goes by its hash, so that different ones stay apart. */
static struct span name_or_hash(struct perf_events *events, ProtobufCBinaryData name, uint64_t hash)
{
    if (name.len || !hash)
        return wire_span(name);
    for (size_t i = 0; i < COUNT_OF(KNOWN_HASHES); i++)
        if (KNOWN_HASHES[i].hash == hash)
            return span_of(KNOWN_HASHES[i].name);
    return span_of(profile_format(events->reading->profile, "%" PRIx64, hash));
}

static void add_attr(struct perf_events *events, const Quipper__FileAttr *file_attr)
{
    static const Quipper__Attr unstated = QUIPPER__ATTR__INIT;
    const Quipper__Attr *attr = file_attr->attr ? file_attr->attr : &unstated;
    ARRAY_PUSH(events->attrs, (struct perf_attr){
                                  .type = attr->type,
                                  .config = attr->config,
                                  .period = attr->sample_period,
                                  .sample_type = attr->sample_type,
                                  .branch_sample_type = attr->branch_sample_type,
                                  .by_frequency = attr->freq,
                                  .inherit = attr->inherit,
                                  .sample_id_all = attr->sample_id_all || !attr->has_sample_id_all,
                                  .exclude_user = attr->exclude_user,
                                  .exclude_kernel = attr->exclude_kernel,
                              });
    if (attr->enable_on_exec)
        reading_add_traits(events->reading, RECORDING_OF_SOME_THREADS);
    for (size_t i = 0; i < file_attr->n_ids; i++)
        perf_events_add_id(events, events->attrs.count - 1, file_attr->ids[i]);
}

static void add_build_id(struct perf_events *events, const Quipper__BuildId *listed)
{
    struct span bytes = wire_span(listed->build_id_hash);
    if (listed->has_size && listed->size < bytes.size)
        bytes.size = listed->size;
    struct build_id id = build_id_from_bytes(bytes);
    perf_events_add_build_id(events,
                             name_or_hash(events, listed->filename, listed->filename_md5_prefix),
                             perf_cpu_mode(listed->misc), id);
}

static void set_fact(struct collector *collector, enum fact fact, const Quipper__Fact *value)
{
    if (value)
        collector_set_fact(collector, fact, wire_span(value->value));
}

static void set_facts(struct collector *collector, const Quipper__Facts *facts)
{
    set_fact(collector, FACT_HOST, facts->hostname);
    set_fact(collector, FACT_KERNEL, facts->kernel_version);
    set_fact(collector, FACT_ARCHITECTURE, facts->architecture);
    set_fact(collector, FACT_CPU, facts->cpu_description);
    set_fact(collector, FACT_COMMAND, facts->perf_command_line_whole);
    if (facts->perf_version)
        collector_set_recorder(collector, "perf", wire_span(facts->perf_version->value));
}

void quipper_apply_metadata(struct perf_events *events, const Quipper__Recording *recording)
{
    for (size_t i = 0; i < recording->n_file_attrs; i++)
        add_attr(events, recording->file_attrs[i]);
    for (size_t i = 0; i < recording->n_build_ids; i++)
        add_build_id(events, recording->build_ids[i]);
    if (recording->tracing_data)
        perf_features_read_tracing_data(events, wire_span(recording->tracing_data->tracing_data));
    if (recording->string_metadata)
        set_facts(events->reading->collector, recording->string_metadata);
}

static const Quipper__Trailer *trailer_of(const Quipper__Event *event)
{
    if (event->mmap_event)
        return event->mmap_event->sample_info;
    if (event->comm_event)
        return event->comm_event->sample_info;
    if (event->fork_event)
        return event->fork_event->sample_info;
    if (event->exit_event)
        return event->exit_event->sample_info;
    if (event->context_switch_event)
        return event->context_switch_event->sample_info;
    if (event->lost_samples_event)
        return event->lost_samples_event->sample_info;
    return event->ksymbol_event ? event->ksymbol_event->sample_info : NULL;
}

uint64_t quipper_event_time(const Quipper__Event *event)
{
    const Quipper__Trailer *trailer = trailer_of(event);
    if (event->timestamp)
        return event->timestamp;
    if (event->sample_event)
        return event->sample_event->has_sample_time_ns ? event->sample_event->sample_time_ns
                                                       : NO_TIME;
    return trailer && trailer->has_sample_time_ns ? trailer->sample_time_ns : NO_TIME;
}

static void set_task(struct record *record, bool has_pid, uint32_t pid, bool has_tid, uint32_t tid)
{
    record->pid = has_pid ? (int32_t)pid : NO_ID;
    record->tid = has_tid ? (int32_t)tid : record->pid;
}

static void apply_sample(struct perf_events *events, const Quipper__Sample *sample, uint32_t misc,
                         struct record *record)
{
    struct perf_attr *attr = perf_events_find_or_assume(events, sample->id);
    if (!attr)
        return;
    record->type = RECORD_SAMPLE;
    set_task(record, sample->has_pid, sample->pid, sample->has_tid, sample->tid);
    record->sample = (struct sample_record){
        .weight = sample->period ? sample->period : perf_attr_fixed_weight(attr),
        .cpu = sample->has_cpu ? (int32_t)sample->cpu : NO_ID,
        .mode = perf_cpu_mode(misc),
        .has_ip = sample->has_ip,
        .ip = sample->ip,
    };
    for (size_t i = 0; i < sample->n_callchain; i++)
        ARRAY_PUSH(events->parts.chain, sample->callchain[i]);
    for (size_t i = 0; i < sample->n_branch_stack; i++)
        ARRAY_PUSH(events->parts.branches, sample->branch_stack[i]->from_ip);
    for (size_t i = 0; sample->read_info && i < sample->read_info->n_read_value; i++) {
        const Quipper__Counter *counter = sample->read_info->read_value[i];
        if (counter->has_id || i == 0)
            ARRAY_PUSH(
                events->parts.counters,
                (struct counter){counter->has_id ? counter->id : sample->id, counter->value});
    }
    events->parts.raw = wire_span(sample->raw);
    perf_events_submit(events, attr, record);
}

static void convert_mmap(struct perf_events *events, const Quipper__Mmap *mmap, uint32_t misc,
                         struct record *record)
{
    record->type = RECORD_MMAP;
    set_task(record, mmap->has_pid, mmap->pid, mmap->has_tid, mmap->tid);
    record->mmap = (struct mmap_record){
        .start = mmap->start,
        .size = mmap->len,
        .offset = mmap->pgoff,
        .path = name_or_hash(events, mmap->filename, mmap->filename_md5_prefix),
        .build_id = build_id_from_hex(wire_span(mmap->build_id)),
        .identity = {makedev(mmap->maj, mmap->min), mmap->ino, mmap->ino_generation},
        .mode = record->pid == -1 && !perf_cpu_mode(misc) ? MODE_KERNEL : perf_cpu_mode(misc),
        .executable = !(misc & MISC_MMAP_DATA),
    };
}

static void convert_fork(const Quipper__Fork *fork, uint32_t misc, struct record *record)
{
    record->type = RECORD_FORK;
    set_task(record, fork->has_pid, fork->pid, fork->has_tid, fork->tid);
    record->fork = (struct fork_record){
        .parent_pid = (int32_t)fork->ppid,
        .parent_tid = (int32_t)(fork->has_ptid ? fork->ptid : fork->ppid),
        .made_up = (misc & MISC_FORK_EXEC) || (fork->has_fork_time_ns && !fork->fork_time_ns),
    };
}

static void convert_switch(const Quipper__Switch *change, uint32_t misc, struct record *record)
{
    const Quipper__Trailer *trailer = change->sample_info;
    record->type = RECORD_SWITCH;
    if (trailer)
        set_task(record, trailer->has_pid, trailer->pid, trailer->has_tid, trailer->tid);
    record->switched = perf_switch_of(change->is_out ? misc | MISC_SWITCH_OUT : misc,
                                      trailer && trailer->has_cpu ? (int32_t)trailer->cpu : NO_ID);
    record->switched.machine_wide = change->has_next_prev_tid;
    record->switched.other =
        (struct task){.pid = (int32_t)change->next_prev_pid, .tid = (int32_t)change->next_prev_tid};
}

/* Hand-written files may have a wrong header or none, so the body decides what an event is. */
void quipper_apply_event(struct perf_events *events, const Quipper__Event *event)
{
    uint32_t misc = event->header ? event->header->misc : 0;
    struct record record = {.pid = NO_ID, .tid = NO_ID, .time = quipper_event_time(event)};
    const Quipper__Comm *comm = event->comm_event;
    const Quipper__Ksymbol *ksymbol = event->ksymbol_event;
    if (event->sample_event) {
        apply_sample(events, event->sample_event, misc, &record);
        return;
    }
    if (event->mmap_event) {
        convert_mmap(events, event->mmap_event, misc, &record);
    } else if (event->fork_event) {
        convert_fork(event->fork_event, misc, &record);
    } else if (event->exit_event) {
        convert_fork(event->exit_event, misc, &record);
        record.type = RECORD_EXIT;
    } else if (event->context_switch_event) {
        convert_switch(event->context_switch_event, misc, &record);
    } else if (comm) {
        record.type = RECORD_COMM;
        set_task(&record, comm->has_pid, comm->pid, comm->has_tid, comm->tid);
        record.comm = (struct comm_record){name_or_hash(events, comm->comm, comm->comm_md5_prefix),
                                           misc & MISC_COMM_EXEC};
    } else if (ksymbol) {
        record.type = RECORD_KSYMBOL;
        record.ksymbol =
            (struct ksymbol_record){ksymbol->addr, ksymbol->len, wire_span(ksymbol->name),
                                    ksymbol->flags & KSYMBOL_REMOVED};
    } else if (event->lost_event || (event->lost_samples_event && !(misc & MISC_LOST_BY_FILTER))) {
        record.type = RECORD_LOST;
        record.lost.samples_only = !event->lost_event;
        record.lost.count =
            event->lost_event ? event->lost_event->lost : event->lost_samples_event->num_lost;
    } else {
        return;
    }
    symbolizer_apply(events->reading->symbolizer, &record);
}

void quipper_survey_event(struct perf_events *events, const Quipper__Event *event,
                          struct switch_survey *survey)
{
    const Quipper__Sample *sample = event->sample_event;
    const struct perf_attr *attr = sample ? perf_events_find(events, sample->id) : NULL;
    if (attr) {
        struct record task;
        set_task(&task, sample->has_pid, sample->pid, sample->has_tid, sample->tid);
        events->parts.raw = wire_span(sample->raw);
        perf_events_survey(events, attr, task.tid, survey);
    } else if (event->context_switch_event) {
        switch_survey_add_record(survey, event->context_switch_event->has_next_prev_tid);
    }
}
