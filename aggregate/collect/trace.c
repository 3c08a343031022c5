#include "aggregate/collect/trace.h"

#include "aggregate/model/event_name.h"

enum wait wait_of_state(uint64_t state)
{
    enum { UNINTERRUPTIBLE = 2, DEAD = 0x10, ZOMBIE = 0x20, ANY_WAIT = 0xff, OLD_NO_LOAD = 0x400 };
    if (!(state & ANY_WAIT))
        return WAIT_PREEMPTED;
    if (state & (DEAD | ZOMBIE))
        return WAIT_EXITED;
    /* Before Linux 4.14 an idle kernel thread showed as uninterruptible, with a flag. */
    return (state & UNINTERRUPTIBLE) && !(state & OLD_NO_LOAD) ? WAIT_UNINTERRUPTIBLE
                                                               : WAIT_SLEEPING;
}

enum wait wait_of_letters(struct span letters)
{
    if (!letters.size || !letters.at[0])
        return WAIT_UNKNOWN;
    if (letters.at[0] == 'R')
        return WAIT_PREEMPTED;
    if (strchr("XxZ", letters.at[0]))
        return WAIT_EXITED;
    if (letters.at[0] == 'D' && !span_has(letters, "N"))
        return WAIT_UNINTERRUPTIBLE;
    return strchr("SDITtPW", letters.at[0]) ? WAIT_SLEEPING : WAIT_UNKNOWN;
}

enum trace_kind trace_kind_of(struct span name)
{
    static const struct {
        const char *name;
        enum trace_kind kind;
    } kinds[] = {
        {"sched:sched_switch", TRACE_SWITCH},     {"sched_switch", TRACE_SWITCH},
        {"context-switches", TRACE_SWITCH_STACK}, {"cs", TRACE_SWITCH_STACK},
        {"kmem:mm_page_alloc", TRACE_PAGE_ALLOC}, {"kmem_mm_page_alloc", TRACE_PAGE_ALLOC},
        {"mm_page_alloc", TRACE_PAGE_ALLOC},      {"kmem:mm_page_free", TRACE_PAGE_FREE},
        {"kmem_mm_page_free", TRACE_PAGE_FREE},   {"mm_page_free", TRACE_PAGE_FREE},
    };
    name = event_base_name(name);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_is(name, kinds[i].name))
            return kinds[i].kind;
    return TRACE_NONE;
}
