#include "src/input/simpleperf/dump_record.h"

#include <stdlib.h>

#include "src/input/simpleperf/shared.h"

#define BIT(key) (1U << (key))

bool dump_record_starts(struct span line, struct span *header)
{
    if (!span_take(&line, "record "))
        return false;
    struct span name = span_word(&line);
    *header = span_trim(line);
    return span_ends(name, ":") && span_starts(*header, "type ") && span_has(*header, ", misc ");
}

bool dump_record_begin(struct dump_record *record, struct span header, struct error *err)
{
    record->fields = (struct dump_fields){0};
    record->sample_type = record->chain_size = 0;
    record->chain.count = record->names.count = record->kallsyms.size = 0;
    bool ok = dump_fields_add(&record->fields, header, err);
    uint64_t type = dump_number(&record->fields, DUMP_TYPE, 0);
    bool has_fields = type == PERF_SAMPLE || type == PERF_MMAP || type == PERF_MMAP2 ||
                      type == PERF_COMM || type == PERF_FORK || type == PERF_LOST ||
                      type == PERF_SWITCH || type == PERF_EXIT || type == PERF_HEADER_BUILD_ID;
    record->part = has_fields ? PART_FIELDS : PART_OTHER;
    return ok;
}

/* "SYMBOL (PATH[+H])". Both may hold parentheses, so the pair that closes the line is matched. */
static void add_name(struct dump_record *record, struct span line)
{
    struct span origin = span_last_parentheses(line), path, offset;
    size_t open = line.size - origin.size;
    uint64_t address;
    if (span_take(&origin, "(") && span_take_suffix(&origin, "])") &&
        span_split_last(origin, "[+", &path, &offset) && span_to_hex(offset, &address))
        ARRAY_PUSH(record->names, simpleperf_frame(record->events->reading->collector, path,
                                                   span_trim(span_head(line, open)), address));
}

static bool add_sample_line(struct dump_record *record, struct span line, struct error *err)
{
    static const char *const other_parts[] = {"raw size=",   "branch_stack nr=",   "user regs:",
                                              "user stack:", "tracepoint fields:", "read_value",
                                              NULL};
    uint64_t address;
    bool valid = true;
    if (record->part == PART_ADDRESSES && record->chain.count < record->chain_size) {
        if ((valid = span_to_hex(line, &address)))
            ARRAY_PUSH(record->chain, address);
    } else if (record->part == PART_NAMES && span_ends(line, "])")) {
        add_name(record, line);
    } else if (span_is(line, "callchain:")) {
        record->part = PART_NAMES;
    } else if (span_take(&line, "callchain nr=")) {
        record->part = PART_ADDRESSES;
        valid = span_to_integer(line, &record->chain_size);
    } else if (span_starts_any(line, other_parts)) {
        record->part = PART_OTHER;
    } else if (span_take(&line, "sample_type:")) {
        valid = span_to_integer(span_trim(line), &record->sample_type);
    } else if (record->part == PART_FIELDS) {
        return dump_fields_add(&record->fields, line, err);
    }
    return valid || fail(err, "expected a number, found '%.*s'", SPAN_QUOTED(line));
}

bool dump_record_add_line(struct dump_record *record, struct span line, struct error *err)
{
    uint64_t type = dump_number(&record->fields, DUMP_TYPE, 0);
    if (type == PERF_SAMPLE)
        return add_sample_line(record, line, err);
    if (type == SIMPLEPERF_KERNEL_SYMBOL) {
        span_take(&line, "kallsyms:");
        buffer_add_span(&record->kallsyms, line);
        buffer_add_char(&record->kallsyms, '\n');
    }
    return record->part != PART_FIELDS || dump_fields_add(&record->fields, line, err);
}

static struct span interned(struct dump_record *record, enum dump_key key)
{
    return span_of(profile_text(record->events->reading->profile, dump_text(&record->fields, key)));
}

static int32_t id_field(const struct dump_fields *fields, enum dump_key key)
{
    return (int32_t)dump_number(fields, key, (uint32_t)NO_ID);
}

static bool log_sample(struct dump_record *record, struct record *out, enum cpu_mode mode,
                       struct error *err)
{
    const struct dump_fields *fields = &record->fields;
    if (!dump_fields_require(
            fields, BIT(DUMP_IP) | (record->sample_type & SAMPLE_PERIOD ? BIT(DUMP_PERIOD) : 0),
            err))
        return false;
    if (record->chain.count < record->chain_size ||
        ((record->sample_type & SAMPLE_CALLCHAIN) && record->part == PART_FIELDS))
        return fail(err, "its call chain stops after %zu addresses", record->chain.count);
    struct perf_attr *attr =
        perf_events_find_or_assume(record->events, dump_number(fields, DUMP_ID, 0));
    if (!attr)
        return true;
    out->type = RECORD_SAMPLE;
    out->sample = (struct sample_record){
        .event = perf_events_event(record->events, attr),
        .weight = dump_number(fields, DUMP_PERIOD, perf_attr_fixed_weight(attr)),
        .cpu = id_field(fields, DUMP_CPU),
        .mode = mode,
        .has_ip = true,
        .ip = fields->numbers[DUMP_IP],
        .chain = {record->chain.items, record->chain.count},
        .given_frames = record->names.items,
        .given_count = record->names.count,
    };
    out->sample.trace.kind = attr->trace_kind;
    record_log_add(record->log, out);
    return true;
}

static struct mmap_record mmap_of(struct dump_record *record, uint64_t misc)
{
    const struct dump_fields *fields = &record->fields;
    return (struct mmap_record){
        .start = fields->numbers[DUMP_ADDR],
        .size = fields->numbers[DUMP_LEN],
        .offset = fields->numbers[DUMP_PGOFF],
        .path = interned(record, DUMP_FILENAME),
        .mode = perf_cpu_mode(misc),
        .executable = !(misc & MISC_MMAP_DATA),
        .jit = fields->numbers[DUMP_PROT] & PROT_ANDROID_JIT,
    };
}

/* What is not about a moment in time goes to the symbolizer at once. */
static void apply_metadata(struct dump_record *record, uint64_t type, enum cpu_mode mode)
{
    struct build_id id = build_id_from_hex(dump_text(&record->fields, DUMP_BUILD_ID));
    if (type == PERF_HEADER_BUILD_ID) {
        perf_events_add_build_id(record->events, dump_text(&record->fields, DUMP_FILENAME), mode,
                                 id);
    } else if (type == SIMPLEPERF_KERNEL_SYMBOL) {
        struct record symbols = {.type = RECORD_KALLSYMS,
                                 .kallsyms = buffer_span(&record->kallsyms)};
        symbolizer_apply(record->events->reading->symbolizer, &symbols);
    }
}

bool dump_record_end(struct dump_record *record, struct error *err)
{
    const struct dump_fields *fields = &record->fields;
    uint64_t type = fields->numbers[DUMP_TYPE], misc = fields->numbers[DUMP_MISC];
    struct record out = {.pid = id_field(fields, DUMP_PID),
                         .tid = id_field(fields, DUMP_TID),
                         .time = dump_number(fields, DUMP_TIME, NO_TIME)};
    uint32_t required = BIT(DUMP_PID) | BIT(DUMP_TID);
    if (type == PERF_SAMPLE)
        return log_sample(record, &out, perf_cpu_mode(misc), err);
    if (type == PERF_MMAP || type == PERF_MMAP2) {
        required |= BIT(DUMP_ADDR) | BIT(DUMP_LEN) | BIT(DUMP_PGOFF) | BIT(DUMP_FILENAME);
        out.type = RECORD_MMAP;
        out.mmap = mmap_of(record, misc);
    } else if (type == PERF_COMM) {
        required |= BIT(DUMP_COMM);
        out.type = RECORD_COMM;
        out.comm = (struct comm_record){interned(record, DUMP_COMM), misc & MISC_COMM_EXEC};
    } else if (type == PERF_FORK) {
        required |= BIT(DUMP_PPID) | BIT(DUMP_PTID);
        out.type = RECORD_FORK;
        out.fork = (struct fork_record){id_field(fields, DUMP_PPID), id_field(fields, DUMP_PTID),
                                        out.time == 0};
    } else if (type == PERF_SWITCH) {
        out.type = RECORD_SWITCH;
        out.switched = perf_switch_of(misc, id_field(fields, DUMP_CPU));
    } else if (type == PERF_EXIT) {
        out.type = RECORD_EXIT;
    } else if (type == PERF_LOST) {
        required = BIT(DUMP_LOST);
        out.type = RECORD_LOST;
        out.lost = (struct lost_record){fields->numbers[DUMP_LOST], false};
    } else {
        apply_metadata(record, type, perf_cpu_mode(misc));
        return true;
    }
    if (!dump_fields_require(fields, required, err))
        return false;
    record_log_add(record->log, &out);
    return true;
}

void dump_record_free(struct dump_record *record)
{
    free(record->chain.items);
    free(record->names.items);
    buffer_free(&record->kallsyms);
}
