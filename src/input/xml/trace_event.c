#include "src/input/xml/trace_event.h"

#include <stdlib.h>

#include "aggregate/model/event_name.h"

enum applies { TO_SAMPLES = 1, TO_PROCESS_EVENTS = 2, TO_ALL = 3, TO_SWITCHES = 4, TO_PAGES = 8 };

/* A tracepoint has fields of its own, such as `len` or the `pid` of some other task, so a name
 * counts only for the kind of event in which it means what we take it to. */
static const struct {
    const char *name;
    enum trace_field field;
    enum applies applies;
} FIELDS[] = {
    {"perf_pid", FIELD_PID, TO_ALL},
    {"perf_tid", FIELD_TID, TO_ALL},
    {"perf_callchain", FIELD_CHAIN, TO_SAMPLES},
    {"perf_ip", FIELD_IP, TO_SAMPLES},
    {"perf_period", FIELD_PERIOD, TO_SAMPLES},
    {"cpu", FIELD_CPU, TO_SAMPLES},
    {"cpu_id", FIELD_CPU, TO_SAMPLES},
    {"perf_cpu", FIELD_CPU, TO_SAMPLES},
    {"tid", FIELD_TID, TO_ALL},
    {"prev_tid", FIELD_TID, TO_SAMPLES},
    {"prev_comm", FIELD_COMM, TO_SAMPLES},
    {"prev_pid", FIELD_PREVIOUS_TID, TO_SWITCHES},
    {"prev_state", FIELD_STATE, TO_SWITCHES},
    {"next_tid", FIELD_NEXT_TID, TO_SWITCHES},
    {"next_pid", FIELD_NEXT_TID, TO_SWITCHES},
    {"next_comm", FIELD_NEXT_COMM, TO_SWITCHES},
    {"order", FIELD_ORDER, TO_PAGES},
    {"pfn", FIELD_PFN, TO_PAGES},
    {"pid", FIELD_PID, TO_PROCESS_EVENTS},
    {"ppid", FIELD_PARENT_PID, TO_PROCESS_EVENTS},
    {"ptid", FIELD_PARENT_TID, TO_PROCESS_EVENTS},
    {"start", FIELD_START, TO_PROCESS_EVENTS},
    {"len", FIELD_LENGTH, TO_PROCESS_EVENTS},
    {"pgoff", FIELD_OFFSET, TO_PROCESS_EVENTS},
    {"exec", FIELD_EXEC, TO_PROCESS_EVENTS},
    {"filename", FIELD_FILENAME, TO_PROCESS_EVENTS},
    {"comm", FIELD_COMM, TO_PROCESS_EVENTS},
    {"build_id", FIELD_BUILD_ID, TO_PROCESS_EVENTS},
};

static const char *const PROCESS_EVENTS[] = {"perf_mmap", "perf_mmap2", "perf_comm",
                                             "perf_fork", "perf_exit",  NULL};

static bool has(const struct trace_event *event, enum trace_field field)
{
    return event->seen >> field & 1;
}

bool trace_event_begin(struct trace_event *event, struct span name, struct span timestamp,
                       struct error *err)
{
    if (!name.size)
        return fail(err, "the event has no name");
    if (!event->name || !span_is(name, event->name)) {
        event->name = profile_text(event->profile, name);
        event->is_sample = !span_is_any(name, PROCESS_EVENTS);
        event->kind = trace_kind_of(name);
    }
    event->seen = 0;
    event->chain.count = 0;
    event->time = NO_TIME;
    return !timestamp.at ||
           (!span_starts(timestamp, "-") && span_to_integer(span_trim(timestamp), &event->time)) ||
           fail(err, "the timestamp '%.*s' is not a whole number of nanoseconds",
                SPAN_QUOTED(timestamp));
}

/* Returns the length of a list's first item, or 0 if it is no number. One with no spaces around it
 * is read without a search. */
static size_t read_item(struct span list, uint64_t *address, struct error *err)
{
    size_t size = span_read_integer(list, address);
    if (size && (size == list.size || list.at[size] == ','))
        return size;
    struct span item = span_split(&list, ',');
    if (span_to_integer(span_trim(item), address))
        return item.size;
    error_set(err, "the call chain holds '%.*s', which is not a 64-bit number",
              SPAN_QUOTED(span_trim(item)));
    return 0;
}

static bool parse_chain(struct trace_event *event, struct span list, struct error *err)
{
    if (span_take(&list, "["))
        span_take_suffix(&list, "]");
    list = span_trim(list);
    for (bool first = true; list.size; first = false) {
        uint64_t address = 0;
        size_t size = read_item(list, &address, err);
        if (!size)
            return false;
        list = span_from(list, size + (size < list.size));
        if (address || !first) /* A leading 0 stands for perf's context marker. */
            ARRAY_PUSH(event->chain, address);
    }
    return true;
}

static bool set_field(struct trace_event *event, enum trace_field field, struct span name,
                      struct span value, struct error *err)
{
    if (field < FIELD_FIRST_TEXT && !span_to_integer(span_trim(value), &event->numbers[field])) {
        if (field == FIELD_ORDER) {
            event->numbers[field] = UINT64_MAX; /* One more that is impossible. */
        } else if (field == FIELD_STATE || field == FIELD_NEXT_TID) {
            field = field == FIELD_STATE ? FIELD_STATE_LETTERS : FIELD_NEXT_TID_TEXT;
        } else if ((field == FIELD_TID || field == FIELD_PREVIOUS_TID) && event->is_sample &&
                   !span_starts(name, "perf_")) {
            field = FIELD_TID_TEXT;
        } else {
            return fail(err, "%.*s is '%.*s', which is not a 64-bit number", SPAN_QUOTED(name),
                        SPAN_QUOTED(value));
        }
    }
    event->seen |= 1U << field;
    if (field == FIELD_CHAIN)
        return parse_chain(event, span_trim(value), err);
    if (field >= FIELD_FIRST_TEXT)
        event->texts[field - FIELD_FIRST_TEXT] = profile_text(event->profile, value);
    return true;
}

bool trace_event_add_field(struct trace_event *event, struct span name, struct span value,
                           struct error *err)
{
    unsigned kind = event->is_sample ? TO_SAMPLES : TO_PROCESS_EVENTS;
    if (event->kind == TRACE_SWITCH)
        kind |= TO_SWITCHES;
    else if (event->kind >= TRACE_PAGE_ALLOC)
        kind |= TO_PAGES;
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
        if (!(FIELDS[i].applies & kind) || !span_is(name, FIELDS[i].name))
            continue;
        if (!value.at)
            return fail(err, "the field %s has no value", FIELDS[i].name);
        /* In a sample perf's own fields win; in the others, the event's own. */
        if (has(event, FIELDS[i].field) && span_starts(name, "perf_") != event->is_sample)
            return true;
        return set_field(event, FIELDS[i].field, name, value, err);
    }
    return true;
}

static uint64_t number(const struct trace_event *event, enum trace_field field, uint64_t otherwise)
{
    return has(event, field) ? event->numbers[field] : otherwise;
}

static int32_t id(const struct trace_event *event, enum trace_field field, int32_t otherwise)
{
    return (int32_t)number(event, field, (uint32_t)otherwise);
}

static struct span text(const struct trace_event *event, enum trace_field field)
{
    return span_of(has(event, field) ? event->texts[field - FIELD_FIRST_TEXT] : "");
}

static const char *text_or_null(const struct trace_event *event, enum trace_field field)
{
    return text(event, field).size ? text(event, field).at : NULL;
}

static struct task task_of(const struct trace_event *event, enum trace_field tid,
                           enum trace_field tid_text, enum trace_field name)
{
    return (struct task){NO_ID, id(event, tid, NO_ID),
                         has(event, tid) ? NULL : text_or_null(event, tid_text),
                         text_or_null(event, name), NULL};
}

static struct trace_fields fields_of(const struct trace_event *event)
{
    struct trace_fields fields = {.kind = event->kind};
    if (event->kind == TRACE_SWITCH) {
        fields.decoded = has(event, FIELD_NEXT_TID) || has(event, FIELD_NEXT_TID_TEXT);
        fields.previous =
            task_of(event, has(event, FIELD_PREVIOUS_TID) ? FIELD_PREVIOUS_TID : FIELD_TID,
                    FIELD_TID_TEXT, FIELD_COMM);
        fields.next = task_of(event, FIELD_NEXT_TID, FIELD_NEXT_TID_TEXT, FIELD_NEXT_COMM);
        fields.wait = has(event, FIELD_STATE) ? wait_of_state(event->numbers[FIELD_STATE])
                                              : wait_of_letters(text(event, FIELD_STATE_LETTERS));
    } else {
        fields.decoded = has(event, FIELD_ORDER);
        fields.order = number(event, FIELD_ORDER, 0);
        fields.has_pfn = has(event, FIELD_PFN);
        fields.pfn = number(event, FIELD_PFN, 0);
        fields.page_size = USUAL_PAGE_SIZE;
    }
    return fields;
}

static struct sample_record sample_of(const struct trace_event *event)
{
    return (struct sample_record){
        .event = profile_event(event->profile, event->name,
                               has(event, FIELD_PERIOD) ? event_unit(span_of(event->name))
                                                        : UNIT_EVENTS),
        .weight = number(event, FIELD_PERIOD, 1),
        .cpu = id(event, FIELD_CPU, NO_ID),
        .has_ip = has(event, FIELD_IP),
        .ip = number(event, FIELD_IP, 0),
        .chain = {event->chain.items, event->chain.count},
        .thread_name = text_or_null(event, has(event, FIELD_COMM) ? FIELD_COMM : FIELD_TID_TEXT),
        .trace = fields_of(event),
    };
}

static bool describe_process(const struct trace_event *event, struct record *record,
                             struct error *err)
{
    record->pid = id(event, FIELD_PID, record->tid);
    if (record->pid == NO_ID)
        return fail(err, "%s has no pid", event->name);
    if (strcmp(event->name, "perf_comm") == 0) {
        record->type = RECORD_COMM;
        record->comm = (struct comm_record){text(event, FIELD_COMM), number(event, FIELD_EXEC, 0)};
    } else if (strcmp(event->name, "perf_fork") == 0) {
        int32_t parent = id(event, FIELD_PARENT_PID, record->pid);
        record->type = RECORD_FORK;
        record->fork = (struct fork_record){parent, id(event, FIELD_PARENT_TID, parent), false};
    } else if (has(event, FIELD_START)) {
        record->type = RECORD_MMAP;
        record->mmap = (struct mmap_record){
            .start = event->numbers[FIELD_START],
            .size = number(event, FIELD_LENGTH, 0),
            .offset = number(event, FIELD_OFFSET, 0),
            .path = text(event, FIELD_FILENAME),
            .build_id = build_id_from_hex(text(event, FIELD_BUILD_ID)),
            .mode = record->pid == -1 ? MODE_KERNEL : MODE_USER,
            .executable = true,
            .lacks_size = !has(event, FIELD_LENGTH),
            .placement = has(event, FIELD_LENGTH) || has(event, FIELD_OFFSET) ? PLACED_BY_OFFSET
                                                                              : PLACED_AT_CODE,
        };
    } else {
        return fail(err, "%s lacks its start", event->name);
    }
    return true;
}

bool trace_event_end(struct trace_event *event, struct error *err)
{
    struct record record = {
        .type = RECORD_SAMPLE, .pid = id(event, FIELD_PID, NO_ID), .time = event->time};
    record.tid = id(event, FIELD_TID, id(event, FIELD_PREVIOUS_TID, record.pid));
    if (event->is_sample)
        record.sample = sample_of(event);
    else if (strcmp(event->name, "perf_exit") == 0)
        return true;
    else if (!describe_process(event, &record, err))
        return false;
    record_log_add(event->log, &record);
    return true;
}

void trace_event_free(struct trace_event *event)
{
    free(event->chain.items);
}
