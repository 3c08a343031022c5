/* How far the weight of each function spreads among its callees. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_FAN_OUT_H
#define FLAMEFOLD_AGGREGATE_TOTALS_FAN_OUT_H

#include "aggregate/view/view.h"

/* A stack counts once in each, however often the function or the call is on it. */
struct fan_out {
    uint64_t total;
    uint64_t to_callee; /* What goes to the one other function that gets the most. */
    const struct shown_function *callee;
};

/* The frames at which a stack first has a function or a call. With these, fan-outs take no walk. */
struct call_index {
    const struct view *view;
    uint32_t *first_depths; /* By node: its depth if it is its function's first frame; else 0. */
    uint32_t *first_calls;  /* By node: 1 + the index of the call that leads to it, if that is new;
                               else 0. */
    ARRAY(struct indexed_call) calls;
};

/* Functions that are not `counted` are looked through, as if their callees were their caller's. */
void call_index_build(struct call_index *index, const struct view *view, const bool *counted);
void call_index_free(struct call_index *index);

/* By function; the caller frees the array. `totals` are by node of the view, and may leave stacks
 * out. */
struct fan_out *fan_outs_of(const struct call_index *index, const uint64_t *totals);

/* By function: whether it only hands its weight on to one callee, as start-up code does. An own
 * function that hands it to a library does not count. The caller frees the array. */
bool *fan_out_find_relays(const struct view *view);

#endif
