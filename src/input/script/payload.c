#include "src/input/script/payload.h"

static bool split_at_number(struct span *text, const char *key, uint64_t *number)
{
    struct span after;
    return span_split_last(*text, key, text, &after) && span_to_integer(span_word(&after), number);
}

/* "comm=NAME pid=N ..." behind a prefix, or from perf's plugin "NAME:N [priority]". */
static bool parse_task(struct span text, const char *comm_key, const char *pid_key,
                       struct profile *profile, struct task *task)
{
    struct span priority;
    uint64_t tid;
    text = span_trim(text);
    if (span_take(&text, comm_key)
            ? !split_at_number(&text, pid_key, &tid)
            : !span_split_last(text, " [", &text, &priority) || !split_at_number(&text, ":", &tid))
        return false;
    *task = (struct task){
        .pid = NO_ID, .tid = (int32_t)tid, .name = text.size ? profile_text(profile, text) : NULL};
    return true;
}

static bool parse_switch(struct span text, struct profile *profile, struct trace_fields *fields)
{
    struct span previous, next, before, state;
    if (!span_split_last(text, " ==> ", &previous, &next) ||
        (!span_split_last(previous, " prev_state=", &before, &state) &&
         !span_split_last(previous, "] ", &before, &state)))
        return false;
    uint64_t number;
    fields->wait = span_to_integer(state, &number) ? wait_of_state(number) : wait_of_letters(state);
    return parse_task(previous, "prev_comm=", " prev_pid=", profile, &fields->previous) &&
           parse_task(next, "next_comm=", " next_pid=", profile, &fields->next);
}

static bool parse_page(struct span text, struct trace_fields *fields)
{
    struct span head = text;
    if (!split_at_number(&head, " order=", &fields->order))
        return false;
    fields->has_pfn = split_at_number(&head, " pfn=", &fields->pfn);
    /* The kernel prints a failed allocation with a pfn of 0. */
    if (fields->has_pfn && fields->kind == TRACE_PAGE_ALLOC && !fields->pfn)
        fields->pfn = UINT64_MAX;
    fields->page_size = USUAL_PAGE_SIZE;
    return true;
}

void payload_parse(struct span text, struct profile *profile, struct trace_fields *fields)
{
    if (fields->kind == TRACE_SWITCH)
        fields->decoded = parse_switch(text, profile, fields);
    else if (fields->kind != TRACE_SWITCH_STACK)
        fields->decoded = parse_page(text, fields);
}

struct switch_record payload_parse_switch(struct span text, int32_t cpu)
{
    struct switch_record record = {.out = span_starts(span_trim(text), "OUT"), .cpu = cpu};
    record.wait = !record.out                 ? WAIT_UNKNOWN
                  : span_has(text, "preempt") ? WAIT_PREEMPTED
                                              : WAIT_BLOCKED;
    struct span before, ids;
    uint64_t pid, tid;
    record.machine_wide = span_split_last(text, "pid/tid:", &before, &ids) &&
                          span_to_integer(span_trim(span_split(&ids, '/')), &pid) &&
                          span_to_integer(span_trim(ids), &tid);
    if (record.machine_wide)
        record.other = (struct task){.pid = (int32_t)pid, .tid = (int32_t)tid};
    return record;
}
