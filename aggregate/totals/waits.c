#include "aggregate/totals/waits.h"

#include <stdlib.h>

#include "aggregate/model/event_name.h"
#include "aggregate/names/stable_name.h"

/* The kernel's frames through which any wait passes. */
static bool is_scheduler(struct span name)
{
    static const char *const prefixes[] = {"__schedule",
                                           "schedule",
                                           "io_schedule",
                                           "preempt_schedule",
                                           "context_switch",
                                           "perf_",
                                           "__perf_",
                                           "finish_task_switch",
                                           "trace_",
                                           "__traceiter_",
                                           "bpf_",
                                           "__cond_resched",
                                           NULL};
    return span_starts_any(name, prefixes);
}

/* The frame with which we start a stack that says why its thread left the CPU. */
static bool is_reason(const struct shown_function *function)
{
    return function->kind == FRAME_KERNEL && function->named && function->name[0] == '[';
}

static bool stack_ends_in_switch(const struct view *view, node_id leaf)
{
    const struct shown_function *function = view_function(view, leaf);
    struct span name = span_of(function->name);
    return span_starts(name, "finish_task_switch") || span_is(name, "__schedule") ||
           (function->kind == FRAME_KERNEL && is_scheduler(name));
}

/* Folded stacks do not name their event, but those of waits all end in the scheduler. */
bool view_is_of_waits(const struct view *view)
{
    struct span event = event_base_name(span_of(view->event.name ? view->event.name : ""));
    if (span_is(event, OFF_CPU) || span_is(event, PERF_OFF_CPU))
        return true;
    uint64_t switching = 0;
    for (node_id id = 1; id < view->tree.count; id++)
        if (tree_self(&view->tree, id).weight && stack_ends_in_switch(view, id))
            switching += tree_self(&view->tree, id).weight;
    return switching >= view->total.weight - view->total.weight / 10;
}

/* What is known of a stack from its root down to some node. */
struct wait {
    const struct shown_function *thread, *caller, *call; /* The key of a spot. */
    const struct shown_function *in_kernel;              /* Its last frame but the scheduler's. */
    const struct shown_function *preempted;
    /* As `caller` and `call`, for frames with no module, until they prove to be the program's. */
    const struct shown_function *own_before, *last_own, *next_call;
    bool has_frames, is_in_kernel;
};

static bool enters_kernel(struct span name)
{
    static const char *const prefixes[] = {"entry_SYSCALL",
                                           "do_syscall_64",
                                           "system_call_fastpath",
                                           "asm_exc_",
                                           "el0t_64_sync",
                                           "el0_sync",
                                           NULL};
    return span_starts_any(name, prefixes) || span_is(name, "-") || span_is(name, "--");
}

/* Folded stacks have no modules. They start with the thread, and what lies before the entry to the
 * kernel, if they have that, is the program's. */
static struct wait extend_folded(struct wait wait, const struct shown_function *function)
{
    struct span name = span_of(function->name);
    if (!wait.thread && !wait.has_frames && !is_entry_point(name)) {
        wait.thread = function;
        return wait;
    }
    wait.in_kernel = function;
    if (wait.is_in_kernel)
        return wait;
    wait.is_in_kernel = enters_kernel(name);
    if (wait.is_in_kernel) {
        /* The function that enters the kernel is a library's, whatever its name. */
        const struct shown_function *caller = wait.next_call ? wait.last_own : wait.own_before;
        wait.caller = caller ? caller : wait.caller;
        wait.call = wait.next_call ? wait.next_call : wait.last_own;
    } else if (function->own && !is_entry_point(name)) {
        wait.own_before = wait.last_own;
        wait.last_own = function;
        wait.next_call = NULL;
    } else if (!wait.next_call && !is_entry_point(name)) {
        wait.next_call = function;
    }
    return wait;
}

static struct wait extend(struct wait wait, const struct shown_function *function)
{
    struct span name = span_of(function->name);
    if (function->kind == FRAME_GROUP) {
        bool is_marker = span_is(name, TRUNCATED_FRAME) || span_is(name, NO_FRAMES);
        wait.thread = wait.thread || is_marker ? wait.thread : function;
    } else if (is_reason(function)) {
        wait.preempted = span_is(name, PREEMPTED_FRAME) ? function : NULL;
    } else if (!function->named || (is_scheduler(name) && (!function->own || !function->module))) {
        return wait;
    } else if (function->kind == FRAME_KERNEL) {
        wait.in_kernel = function;
    } else if (!function->module && function->role != RUNTIME_GUEST) {
        wait = extend_folded(wait, function);
    } else if (function->own) {
        wait.caller = function;
        wait.call = NULL;
    } else if (!is_entry_point(name) &&
               (!wait.call || (!wait.caller && wait.call->module != function->module))) {
        /* With no own code, the call is the one by which the last library was entered. */
        wait.call = function;
    }
    wait.has_frames |= function->kind != FRAME_GROUP;
    return wait;
}

struct place {
    const struct shown_function *thread, *caller, *call; /* The key. */
    struct tally tally;
};

static int compare_places(const void *left, const void *right)
{
    const struct place *a = *(struct place *const *)left, *b = *(struct place *const *)right;
    int order = tally_compare(a->tally, b->tally);
    return order || !a->thread || !b->thread ? order : shown_function_compare(a->thread, b->thread);
}

/* The idle threads of one pool would otherwise take every line. */
static void add_spots(const struct registry *places, struct hot_spots *spots)
{
    struct shared {
        const struct shown_function *thread, *caller, *call; /* The key. */
        size_t spot;                                         /* Plus 1. */
    };
    ARRAY(const struct place *) sorted = {0};
    for (size_t i = 0; i < places->count; i++)
        ARRAY_PUSH(sorted, places->items[i]);
    ARRAY_SORT(sorted, compare_places);
    struct registry known = {0};
    for (size_t i = 0; i < sorted.count; i++) {
        const struct place *place = sorted.items[i];
        struct shared key = {place->caller ? NULL : place->thread, place->caller, place->call, 0};
        struct shared *shared =
            registry_intern(&known, &key, offsetof(struct shared, spot), sizeof key);
        if (shared->spot) {
            spots->items[shared->spot - 1].other_threads++;
        } else {
            ARRAY_PUSH(*spots, (struct hot_spot){.kind = HOT_WAITING,
                                                 .function = place->call,
                                                 .thread = place->thread,
                                                 .caller = place->caller});
            shared->spot = spots->count;
        }
        tally_add(&spots->items[shared->spot - 1].tally, place->tally);
    }
    registry_free(&known);
    free(sorted.items);
}

void waits_find(const struct view *view, struct hot_spots *spots)
{
    struct wait *waits = alloc_zeroed(view->tree.count, sizeof *waits);
    struct registry places = {0};
    for (node_id id = 1; id < view->tree.count; id++) {
        struct wait wait = extend(waits[view->tree.nodes[id].parent], view_function(view, id));
        waits[id] = wait;
        if (!tree_self(&view->tree, id).weight)
            continue;
        struct place key = {wait.thread, wait.caller, wait.call ? wait.call : wait.in_kernel, {0}};
        /* Where a thread was preempted is chance. */
        if (wait.preempted)
            key = (struct place){.thread = wait.thread, .call = wait.preempted};
        struct place *place =
            registry_intern(&places, &key, offsetof(struct place, tally), sizeof key);
        tally_add(&place->tally, tree_self(&view->tree, id));
    }
    add_spots(&places, spots);
    registry_free(&places);
    free(waits);
}
