#include "aggregate/collect/decimals.h"

#include <inttypes.h>
#include <stdlib.h>

uint64_t times_ten(uint64_t value, unsigned times)
{
    for (; times > 0; times--)
        if (__builtin_mul_overflow(value, 10, &value))
            return UINT64_MAX;
    return value;
}

static void add_decimals(struct collector *collector, struct event *event, unsigned more)
{
    const struct profile *profile = collector->profile;
    const struct tree *tree = &profile->tree;
    stack_inserter_wait(&collector->inserter);
    event->decimals += more;
    if (times_ten(event->total.weight, more) > INT64_MAX) {
        collector->overflowed = true;
        return;
    }
    event->total.weight = times_ten(event->total.weight, more);
    bool *of_event = alloc_zeroed(tree->count, sizeof *of_event);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        of_event[id] = node.parent == TREE_TOP ? profile_root_at(profile, node.key)->event == event
                                               : of_event[node.parent];
        if (of_event[id])
            tree->tallies.items[tree->nodes[id].tally].weight =
                times_ten(tree_self(tree, id).weight, more);
    }
    for (size_t i = 0; i < profile->times.cells.count; i++) {
        struct time_cell *cell = &profile->times.cells.items[i];
        cell->tally.weight = times_ten(cell->tally.weight, of_event[cell->node] ? more : 0);
    }
    free(of_event);
}

uint64_t decimals_scale(struct collector *collector, struct event *event, struct decimal number)
{
    if (number.decimals > event->decimals)
        add_decimals(collector, event, number.decimals - event->decimals);
    return times_ten(number.digits, event->decimals - number.decimals);
}

void decimals_note(struct collector *collector, const struct event *event)
{
    if (event->decimals)
        collector_note(collector, NO_QUOTE,
                       "some weights have fractions, so all were multiplied by %" PRIu64,
                       times_ten(1, event->decimals));
}
