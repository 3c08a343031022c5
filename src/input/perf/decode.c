#include "src/input/perf/decode.h"

#include <sys/sysmacros.h>

enum {
    BEFORE_SAMPLE_TIME = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID,
    BEFORE_SAMPLE_ID = SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR,
    TRAILER_FROM_ID = SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER,
    TRAILER = SAMPLE_TID | SAMPLE_TIME | TRAILER_FROM_ID,
};

/* The bytes taken by those of the eight-byte `fields` that are `present`. */
static uint64_t size_of(uint64_t present, uint64_t fields)
{
    uint64_t size = 0;
    for (uint64_t bits = present & fields; bits; bits &= bits - 1)
        size += 8;
    return size;
}

static uint64_t peek(struct cursor body, uint64_t offset)
{
    cursor_skip(&body, offset);
    return cursor_u64(&body);
}

static uint64_t peek_from_end(struct cursor body, uint64_t distance)
{
    return peek(body, body.rest.size - distance);
}

/* The id is in the same place for every attr, so the first one tells where. */
static struct perf_attr *attr_of(struct perf_events *events, const struct perf_record *raw)
{
    if (events->attrs.count < 2)
        return events->attrs.items;
    struct perf_attr *first = events->attrs.items;
    uint64_t present = first->sample_type, id = 0;
    if (raw->type == PERF_SAMPLE) {
        if (present & (SAMPLE_IDENTIFIER | SAMPLE_ID))
            id = peek(raw->body,
                      present & SAMPLE_IDENTIFIER ? 0 : size_of(present, BEFORE_SAMPLE_ID));
        return perf_events_find(events, id);
    }
    if (first->sample_id_all && (present & (SAMPLE_IDENTIFIER | SAMPLE_ID)))
        id = peek_from_end(raw->body,
                           present & SAMPLE_IDENTIFIER ? 8 : size_of(present, TRAILER_FROM_ID));
    struct perf_attr *attr = perf_events_find(events, id);
    return attr ? attr : first;
}

static uint64_t time_of(const struct perf_attr *attr, const struct perf_record *raw)
{
    if (!attr || !(attr->sample_type & SAMPLE_TIME))
        return NO_TIME;
    if (raw->type == PERF_SAMPLE)
        return peek(raw->body, size_of(attr->sample_type, BEFORE_SAMPLE_TIME));
    if (!attr->sample_id_all)
        return NO_TIME;
    return peek_from_end(raw->body, size_of(attr->sample_type, SAMPLE_TIME | TRAILER_FROM_ID));
}

uint64_t perf_record_time(struct perf_events *events, const struct perf_record *raw)
{
    return time_of(attr_of(events, raw), raw);
}

static uint64_t take_if(struct cursor *body, uint64_t present, uint64_t field, uint64_t otherwise)
{
    return present & field ? cursor_u64(body) : otherwise;
}

static void take_task(struct cursor *body, struct record *record)
{
    record->pid = (int32_t)cursor_u32(body);
    record->tid = (int32_t)cursor_u32(body);
}

static void take_counters(struct sample_parts *parts, struct cursor *body, uint64_t format,
                          uint64_t sample_id)
{
    uint64_t first = cursor_u64(body);
    cursor_skip(body, size_of(format, READ_TIME_ENABLED | READ_TIME_RUNNING));
    uint64_t count = format & READ_GROUP ? first : 1;
    for (uint64_t i = 0; i < count && !body->overrun; i++) {
        struct counter counter = {.value = take_if(body, format, READ_GROUP, first)};
        counter.id = take_if(body, format, READ_ID, sample_id);
        cursor_skip(body, size_of(format, READ_LOST));
        /* With no ids, a group's other members cannot be told apart. */
        if (i == 0 || (format & READ_ID))
            ARRAY_PUSH(parts->counters, counter);
    }
}

static void take_chain(struct sample_parts *parts, struct cursor *body)
{
    struct cursor entries = cursor_take_items(body, cursor_u64(body), sizeof(uint64_t));
    parts->chain.count = entries.rest.size / sizeof(uint64_t);
    cursor_copy(&entries, ARRAY_RESERVE(parts->chain, parts->chain.count), entries.rest.size);
    for (size_t i = 0; entries.swapped && i < parts->chain.count; i++)
        parts->chain.items[i] = __builtin_bswap64(parts->chain.items[i]);
}

static void take_branches(struct sample_parts *parts, struct cursor *body, uint64_t kind)
{
    uint64_t count = cursor_u64(body);
    cursor_skip(body, size_of(kind, BRANCH_HW_INDEX));
    struct cursor entries = cursor_take_items(body, count, 3 * sizeof(uint64_t));
    while ((kind & BRANCH_CALL_STACK) && entries.rest.size) {
        ARRAY_PUSH(parts->branches, cursor_u64(&entries));
        cursor_skip(&entries, 2 * sizeof(uint64_t));
    }
    cursor_take_items(body, count, (size_t)size_of(kind, BRANCH_COUNTERS));
}

static struct user_state take_user_state(struct cursor *body, const struct perf_attr *attr)
{
    enum { ABI_NONE, ABI_32, ABI_64 };
    uint64_t abi = take_if(body, attr->sample_type, SAMPLE_REGS_USER, ABI_NONE);
    struct user_state user = {.is_64_bit = abi == ABI_64, .register_mask = attr->user_registers};
    user.registers =
        cursor_take(body, abi == ABI_NONE ? 0 : size_of(attr->user_registers, UINT64_MAX));
    uint64_t size = take_if(body, attr->sample_type, SAMPLE_STACK_USER, 0);
    user.has_stack = size && abi != ABI_NONE;
    user.stack = cursor_bytes(body, size);
    user.stack_room = user.stack.size;
    uint64_t valid = size ? cursor_u64(body) : 0;
    if (valid < user.stack.size)
        user.stack.size = (size_t)valid;
    return user;
}

/* Its chain, counters, branches and raw data go into `parts`. */
static bool decode_sample(struct sample_parts *parts, const struct perf_attr *attr,
                          const struct perf_record *raw, struct record *record, struct error *err)
{
    struct cursor body = raw->body;
    uint64_t present = attr->sample_type;
    struct sample_record *sample = &record->sample;
    *record = (struct record){
        .type = RECORD_SAMPLE,
        .pid = NO_ID,
        .tid = NO_ID,
        .sample = {.mode = perf_cpu_mode(raw->misc), .has_ip = present & SAMPLE_IP, .cpu = NO_ID}};

    uint64_t id = take_if(&body, present, SAMPLE_IDENTIFIER, 0);
    sample->ip = take_if(&body, present, SAMPLE_IP, 0);
    if (present & SAMPLE_TID)
        take_task(&body, record);
    record->time = take_if(&body, present, SAMPLE_TIME, NO_TIME);
    cursor_skip(&body, size_of(present, SAMPLE_ADDR));
    id = take_if(&body, present, SAMPLE_ID, id);
    cursor_skip(&body, size_of(present, SAMPLE_STREAM_ID));
    if (present & SAMPLE_CPU) {
        sample->cpu = (int32_t)cursor_u32(&body);
        cursor_skip(&body, sizeof(uint32_t));
    }
    sample->weight = take_if(&body, present, SAMPLE_PERIOD, perf_attr_fixed_weight(attr));
    if (present & SAMPLE_READ)
        take_counters(parts, &body, attr->read_format, id);
    if (body.overrun)
        return fail(err, "the sample is too short for the fields that its event records");
    if (present & SAMPLE_CALLCHAIN)
        take_chain(parts, &body);
    if (body.overrun)
        return fail(err, "the sample's call chain runs past its end");
    if (present & SAMPLE_RAW)
        parts->raw = cursor_bytes(&body, cursor_u32(&body));
    if (present & SAMPLE_BRANCH_STACK)
        take_branches(parts, &body, attr->branch_sample_type);
    if (present & (SAMPLE_REGS_USER | SAMPLE_STACK_USER))
        sample->user = take_user_state(&body, attr);
    if (body.overrun)
        return fail(err, "the sample's raw data, branches, registers or stack run past its end");
    return true;
}

static bool submit_sample(struct perf_events *events, struct perf_attr *attr,
                          const struct perf_record *raw, struct error *err)
{
    struct record record;
    if (!decode_sample(&events->parts, attr, raw, &record, err))
        return false;
    perf_events_submit(events, attr, &record);
    return true;
}

bool perf_peek_at_sample(struct perf_events *events, const struct perf_record *raw,
                         struct sample_parts *parts, struct record *record)
{
    const struct perf_attr *attr = raw->type == PERF_SAMPLE ? attr_of(events, raw) : NULL;
    struct error ignored; /* The reading itself will report the damage. */
    parts->counters.count = parts->branches.count = 0;
    return attr && decode_sample(parts, attr, raw, record, &ignored);
}

void perf_survey_record(struct perf_events *events, const struct perf_record *raw,
                        struct switch_survey *survey)
{
    if (raw->type == PERF_SWITCH || raw->type == PERF_SWITCH_CPU_WIDE)
        switch_survey_add_record(survey, raw->type == PERF_SWITCH_CPU_WIDE);
    const struct perf_attr *attr =
        raw->type == PERF_SAMPLE && !survey->saw_sample ? attr_of(events, raw) : NULL;
    struct record record;
    struct error ignored; /* The reading itself will report the damage. */
    if (attr)
        perf_events_survey(events, attr,
                           decode_sample(&events->parts, attr, raw, &record, &ignored) ? record.tid
                                                                                       : NO_ID,
                           survey);
}

static void decode_mmap(struct cursor *body, const struct perf_record *raw, struct record *record)
{
    struct mmap_record *mmap = &record->mmap;
    record->type = RECORD_MMAP;
    take_task(body, record);
    *mmap = (struct mmap_record){.mode = perf_cpu_mode(raw->misc),
                                 .executable = !(raw->misc & MISC_MMAP_DATA)};
    mmap->start = cursor_u64(body);
    mmap->size = cursor_u64(body);
    mmap->offset = cursor_u64(body);
    if (raw->type == PERF_MMAP2) {
        struct cursor file = cursor_take(body, 24);
        if (raw->misc & MISC_MMAP_BUILD_ID) {
            uint8_t size = cursor_u8(&file);
            mmap->build_id = build_id_from_bytes(cursor_slice(file, 3, size).rest);
            /* For a program that it first meets as the caller in a kernel sample, perf inject
             * --mmap2-buildids sets the bits of both modes, which spell "hypervisor". */
            if ((raw->misc & MISC_MODE) == MISC_KERNEL_AND_USER)
                mmap->mode = mmap->start >> 63 ? MODE_KERNEL : MODE_USER;
        } else {
            uint32_t major = cursor_u32(&file), minor = cursor_u32(&file);
            mmap->identity.device = makedev(major, minor);
            mmap->identity.inode = cursor_u64(&file);
            mmap->identity.generation = cursor_u64(&file);
        }
        mmap->jit = cursor_u32(body) & PROT_ANDROID_JIT;
        cursor_skip(body, sizeof(uint32_t));
    }
    mmap->path = cursor_text(body);
}

struct record perf_decode_mmap(struct perf_events *events, const struct perf_record *raw)
{
    struct record record = {.time = perf_record_time(events, raw)};
    struct cursor body = raw->body;
    decode_mmap(&body, raw, &record);
    return record;
}

static void decode_fork(struct cursor *body, const struct perf_record *raw, struct record *record)
{
    record->type = RECORD_FORK;
    record->pid = (int32_t)cursor_u32(body);
    record->fork.parent_pid = (int32_t)cursor_u32(body);
    record->tid = (int32_t)cursor_u32(body);
    record->fork.parent_tid = (int32_t)cursor_u32(body);
    /* Before perf 4.20 the only sign was a time of 0. */
    record->fork.made_up = cursor_u64(body) == 0 || (raw->misc & MISC_FORK_EXEC);
}

/* A device and an inode for each kind of namespace. */
static bool decode_namespaces(struct cursor *body, struct record *record)
{
    const size_t pid_index = 3, entry_size = 16;
    record->type = RECORD_PID_NAMESPACE;
    take_task(body, record);
    struct cursor entries = cursor_take_items(body, cursor_u64(body), entry_size);
    record->pid_namespace = peek(entries, pid_index * entry_size + sizeof(uint64_t));
    return record->pid_namespace != 0;
}

/* False if the record changes nothing. */
static bool decode_body(struct perf_events *events, struct cursor *body,
                        const struct perf_record *raw, struct record *record)
{
    switch (raw->type) {
    case PERF_MMAP:
    case PERF_MMAP2:
        decode_mmap(body, raw, record);
        return true;
    case PERF_FORK:
        decode_fork(body, raw, record);
        return true;
    case PERF_COMM:
        record->type = RECORD_COMM;
        take_task(body, record);
        record->comm = (struct comm_record){cursor_text(body), raw->misc & MISC_COMM_EXEC};
        return true;
    case PERF_EXIT:
        decode_fork(body, raw, record);
        record->type = RECORD_EXIT;
        return true;
    case PERF_SWITCH:
    case PERF_SWITCH_CPU_WIDE:
        record->type = RECORD_SWITCH;
        record->switched = perf_switch_of(raw->misc, NO_ID);
        if ((record->switched.machine_wide = raw->type == PERF_SWITCH_CPU_WIDE)) {
            record->switched.other.pid = (int32_t)cursor_u32(body);
            record->switched.other.tid = (int32_t)cursor_u32(body);
        }
        return true;
    case PERF_NAMESPACES:
        return decode_namespaces(body, record);
    case PERF_KSYMBOL:
        record->type = RECORD_KSYMBOL;
        record->ksymbol.start = cursor_u64(body);
        record->ksymbol.size = cursor_u32(body);
        cursor_skip(body, sizeof(uint16_t));
        record->ksymbol.removed = cursor_u16(body) & KSYMBOL_REMOVED;
        record->ksymbol.name = cursor_text(body);
        return true;
    case PERF_CALLCHAIN_DEFERRED:
        record->type = RECORD_DEFERRED;
        record->deferred.cookie = cursor_u64(body);
        take_chain(&events->parts, body);
        record->deferred.chain =
            (struct chain){events->parts.chain.items, events->parts.chain.count};
        events->parts.chain.count = 0;
        return true;
    default:
        record->type = RECORD_LOST;
        cursor_skip(body, raw->type == PERF_LOST ? sizeof(uint64_t) : 0);
        record->lost = (struct lost_record){cursor_u64(body), raw->type == PERF_LOST_SAMPLES};
        return raw->type == PERF_LOST || !(raw->misc & MISC_LOST_BY_FILTER);
    }
}

bool perf_is_decoded(uint32_t type)
{
    return type == PERF_SAMPLE || type == PERF_MMAP || type == PERF_MMAP2 || type == PERF_COMM ||
           type == PERF_FORK || type == PERF_LOST || type == PERF_LOST_SAMPLES ||
           type == PERF_KSYMBOL || type == PERF_CALLCHAIN_DEFERRED || type == PERF_EXIT ||
           type == PERF_SWITCH || type == PERF_SWITCH_CPU_WIDE || type == PERF_NAMESPACES;
}

/* For the records that tell their thread, and their CPU, in no other place. */
static void read_trailer(const struct perf_attr *attr, struct cursor body, struct record *record)
{
    uint64_t present = attr->sample_id_all ? attr->sample_type : 0;
    cursor_skip(&body, body.rest.size - size_of(present, TRAILER));
    if (present & SAMPLE_TID)
        take_task(&body, record);
    cursor_skip(&body, size_of(present, SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID));
    if ((present & SAMPLE_CPU) && record->type == RECORD_SWITCH)
        record->switched.cpu = (int32_t)cursor_u32(&body);
}

bool perf_decode(struct perf_events *events, const struct perf_record *raw, struct error *err)
{
    struct perf_attr *attr = attr_of(events, raw);
    if (raw->type == PERF_SAMPLE) {
        events->unmatched += !attr;
        return !attr || submit_sample(events, attr, raw, err);
    }
    struct record record = {.pid = NO_ID, .tid = NO_ID, .time = time_of(attr, raw)};
    struct cursor body = raw->body;
    bool useful = decode_body(events, &body, raw, &record);
    if (attr && (record.type == RECORD_DEFERRED || record.type == RECORD_SWITCH))
        read_trailer(attr, raw->body, &record);
    if (attr && record.type == RECORD_DEFERRED)
        record.deferred.depth_limit = perf_events_depth_limit(events, attr);
    if (body.overrun)
        return fail(err, "it is too short for a record of type %u", (unsigned)raw->type);
    if (useful)
        symbolizer_apply(events->reading->symbolizer, &record);
    return true;
}
